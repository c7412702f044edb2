package firn.planner.distribute;

import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.sql.Lists;
import java.util.ArrayList;
import java.util.List;

/// The ways to bring the matching rows of two groups together.
record Pairing(Plan.JoinKind kind, Group left, Group right, List<Equality> equalities) {
    /// What each side is asked for.
    record Layout(Need left, Need right) {}

    List<Layout> layouts(Need need) {
        if (!Need.isSplit(need)) {
            return List.of(new Layout(need, need));
        }
        boolean keepsLeft = !kind.padsLeft();
        boolean keepsRight = !kind.padsRight();
        List<Layout> layouts = new ArrayList<>();
        if (keepsLeft && canMeet(left, need)) {
            layouts.add(new Layout(need, Need.EVERYWHERE));
        }
        if (keepsRight && canMeet(right, need)) {
            layouts.add(new Layout(Need.EVERYWHERE, need));
        }
        List<Expression> leftKeys = Lists.map(equalities, Equality::left);
        List<Expression> rightKeys = Lists.map(equalities, Equality::right);
        List<List<Integer>> choices = new ArrayList<>();
        if (need instanceof Need.Hashed(List<Expression> wanted)) {
            // A side that is padded has NULL for its keys, in any bucket.
            if (keepsLeft && leftKeys.containsAll(wanted)) {
                choices.add(Lists.map(wanted, leftKeys::indexOf));
            } else if (keepsRight && rightKeys.containsAll(wanted)) {
                choices.add(Lists.map(wanted, rightKeys::indexOf));
            }
        } else {
            choices.addAll(left.search.keyChoices(leftKeys));
        }
        for (List<Integer> keys : choices) {
            layouts.add(new Layout(
                    new Need.Hashed(Lists.pick(leftKeys, keys)), new Need.Hashed(Lists.pick(rightKeys, keys))));
        }
        return layouts;
    }

    /// The kernel builds its table from the smaller side.
    Cost cost(Layout layout) {
        boolean buildsLeft = left.rows() < right.rows();
        return Cost.of(layout.left(), left.rows() * (buildsLeft ? Prices.BUILD_ROW : Prices.PROBE_ROW))
                .plus(Cost.of(layout.right(), right.rows() * (buildsLeft ? Prices.PROBE_ROW : Prices.BUILD_ROW)));
    }

    List<Integer> linear() {
        return switch (kind) {
            case INNER -> List.of(0, 1);
            case LEFT, ASOF -> List.of(0);
            case RIGHT -> List.of(1);
            case FULL -> List.of();
        };
    }

    private static boolean canMeet(Group side, Need need) {
        return !(need instanceof Need.Hashed hashed) || hashed.keys().stream().allMatch(side::has);
    }
}
