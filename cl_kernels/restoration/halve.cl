// Halves each slice along y and x: blurs it with the weights 1 4 6 4 1, and keeps every second
// pixel. The border is a mirror. It does in one pass what would else take four, at a cost of 14
// loads for each result.
//
// A work-item goes down one column of results. It holds three rows of the seven pixels around that
// column, and the sums along the last five rows.
//
// INPUT        the type of the pixels; the results are float
// ROWS         how many rows of results a group makes, each GROUP * LANES long
// DESPECKLES   whether each pixel is first lowered to the brightest of its four neighbours, if it
// is
//              brighter than all of them

#include "common/border.cl"

typedef VECTOR(float) Floats;

#define larger(a, b) ((a) > (b) ? (a) : (b))

INLINE Floats blur(const Floats* five) {
    return (five[0] + five[4] + 4 * (five[1] + five[3]) + 6 * five[2]) * (1.0f / 16);
}

// Seven pixels of a row, whose offsets are `columns`. Each lane has those that lie two further on.
INLINE void read_seven(Floats* seven, global const INPUT* row, const Offset* columns,
                       bool are_in_a_row) {
#if LANES > 1
    if (are_in_a_row) {
        UNROLL for (int i = 0; i < 8; i += 2) {
            const Floats low = convert_float16(vload16(0, row + columns[0] + i));
            const Floats high = convert_float16(vload16(1, row + columns[0] + i));
            seven[i] = (Floats)(low.even, high.even);
            seven[i + 1] = (Floats)(low.odd, high.odd);
        }
        return;
    }
#endif
    UNROLL for (int i = 0; i < 7; ++i) {
        float lanes[LANES];
        for (int lane = 0; lane < LANES; ++lane) {
            lanes[lane] = convert_float(row[columns[i + 2 * lane]]);
        }
        seven[i] = load_lanes(lanes);
    }
}

KERNEL halve(int4 first_group, global const INPUT* input, Tile input_tile, global float* output,
             Tile output_tile) {
    const Block block = this_block(first_group, output_tile, (int3)(GROUP * LANES, ROWS, 1));
    const int3 first = block.origin + (int3)(this_item() * LANES, 0, 0);
    const int count = block.size.x - this_item() * LANES;
    if (count <= 0) {
        return;
    }
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    input += from.start + locate(along_z(from), first.z, MIRROR);
    output += to.start + offset_of(to, first);

    const bool are_in_a_row = holds(along_x(from), 2 * first.x - 3, 2 * LANES + 6);
    Offset columns[2 * LANES + 5];
    for (int i = 0; i < 2 * LANES + 5; ++i) {
        columns[i] = locate(along_x(from), 2 * first.x - 3 + i, MIRROR);
    }
    Floats rows[3][8] = {{0}};
    Floats sums[5] = {0};
    for (int y = -3; y < 2 * block.size.y + 2; ++y) {
        UNROLL for (int i = 0; i < 7; ++i) {
            rows[0][i] = rows[1][i];
            rows[1][i] = rows[2][i];
        }
        read_seven(rows[2], input + locate(along_y(from), 2 * first.y + y, MIRROR), columns,
                   are_in_a_row);
        Floats middle[5];
        UNROLL for (int i = 0; i < 5; ++i) {
            const Floats pixel = rows[1][i + 1];
            const Floats upright = larger(rows[0][i + 1], rows[2][i + 1]);
            const Floats level = larger(rows[1][i], rows[1][i + 2]);
            const Floats brightest = larger(upright, level);
            middle[i] = DESPECKLES ? (pixel > brightest ? brightest : pixel) : pixel;
            sums[i] = sums[min(i + 1, 4)];
        }
        sums[4] = blur(middle);
        // The middle one of the sums is now that of row y - 3.
        if (y >= 3 && y % 2 == 1) {
            global float* results = output + (y - 3) / 2 * to.row_stride;
            if (count >= LANES) {
                store_lanes(global, float, blur(sums), results);
            } else {
                float lanes[LANES];
                store_lanes(private, float, blur(sums), lanes);
                for (int lane = 0; lane < count; ++lane) {
                    results[lane] = lanes[lane];
                }
            }
        }
    }
}
