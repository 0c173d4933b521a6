// Measures a device's memory bandwidth, by reading and writing every byte once. It copies words and
// adds 1 to each, so that the host can tell that a kernel has really seen them.
//
// GROUP   how many work-items a group has
// STEPS   how many vectors one work-item copies

kernel void increment(global const uint4* restrict input, global uint4* restrict output) {
    const size_t first = get_group_id(0) * (GROUP * STEPS) + get_local_id(0);
    for (int step = 0; step < STEPS; ++step) {
        output[first + step * GROUP] = input[first + step * GROUP] + 1;
    }
}

kernel void idle(void) {}
