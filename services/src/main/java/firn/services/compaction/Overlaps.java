package firn.services.compaction;

import java.util.Arrays;
import java.util.List;

/// Counts how some spans overlap, in logarithmic time for each question.
public final class Overlaps {
    private final int size;

    /// By rank, how many spans start below it, and how many end below it.
    private final int[] started;

    private final int[] ended;

    /// A tree of maxima, whose leaves say how many spans cover each rank.
    private final int[] depths;

    public Overlaps(List<Span> spans) {
        size = spans.stream().mapToInt(Span::high).max().orElse(0) + 1;
        started = new int[size + 1];
        ended = new int[size + 1];
        for (Span span : spans) {
            started[span.low() + 1]++;
            ended[span.high() + 1]++;
        }
        Arrays.parallelPrefix(started, Integer::sum);
        Arrays.parallelPrefix(ended, Integer::sum);
        depths = new int[2 * size];
        for (int rank = 0; rank < size; rank++) {
            depths[size + rank] = depthAt(rank);
        }
        for (int node = size - 1; node > 0; node--) {
            depths[node] = Math.max(depths[2 * node], depths[2 * node + 1]);
        }
    }

    int depthAt(int rank) {
        return started[rank + 1] - ended[rank];
    }

    /// How many of the others one of the spans overlaps.
    public int count(Span span) {
        return started[span.high() + 1] - ended[span.low()] - 1;
    }

    /// The most spans that cover any one point of one of them.
    public int depth(Span span) {
        int most = 0;
        for (int from = size + span.low(), to = size + span.high() + 1; from < to; from /= 2, to /= 2) {
            if (from % 2 == 1) {
                most = Math.max(most, depths[from++]);
            }
            if (to % 2 == 1) {
                most = Math.max(most, depths[--to]);
            }
        }
        return most;
    }
}
