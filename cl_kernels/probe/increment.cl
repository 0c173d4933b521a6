// Copies words and adds 1 to each, so that the host can tell that a kernel has seen them. It is the
// measure of a device's bandwidth: one read and one write of every byte.
//
// GROUP   work-items in a group
// STEPS   vectors that each work-item copies

kernel void increment(global const uint4* restrict input, global uint4* restrict output) {
    const size_t first = get_group_id(0) * (GROUP * STEPS) + get_local_id(0);
    for (int step = 0; step < STEPS; ++step) {
        output[first + step * GROUP] = input[first + step * GROUP] + 1;
    }
}

kernel void idle(void) {}
