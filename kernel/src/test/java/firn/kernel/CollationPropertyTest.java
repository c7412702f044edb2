package firn.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import firn.planner.function.Calls;
import firn.planner.function.Functions;
import firn.planner.function.Terms;
import firn.planner.plan.Expression;
import firn.planner.plan.Origin;
import firn.sql.Lists;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// On letters without accents, a search under a collation that ignores case is the kernel's plain one in lower case.
@ExtendWith(OnDeepStack.class)
class CollationPropertyTest {
    private static final long SEED = 19_910_101;
    private static final List<String> LETTERS = List.of("a", "A", "b", "B", " ", "😀", "%", "_");
    private static final List<String> SEARCHES =
            List.of("LIKE", "STARTSWITH", "ENDSWITH", "CONTAINS", "POSITION", "EQUAL_NULL", "REPLACE", "SPLIT_PART");

    private final Random random = new Random(SEED);

    @Test
    void searchesIgnoreCase() {
        List<List<Expression>> rows =
                Stream.generate(() -> List.of(text(7), text(4))).limit(600).toList();
        try (Kernel kernel = Kernel.withoutFiles(256L << 20);
                KernelSession session = kernel.openSession(new Cancellation())) {
            var evaluator = new ColumnEvaluator(session, Settings.DEFAULTS, true);
            List<List<Value>> expected = evaluator.evaluate(
                    rows, columns -> searches(call("LOWER", columns.getFirst()), call("LOWER", columns.getLast())));
            for (String collation : List.of("en-ci", "de-ci-ai", "upper", "en-lower")) {
                List<List<Value>> actual = evaluator.evaluate(
                        rows,
                        columns -> searches(
                                call("COLLATE", columns.getFirst(), Terms.text(collation)), columns.getLast()));
                for (int search = 0; search < SEARCHES.size(); search++) {
                    for (int row = 0; row < rows.size(); row++) {
                        assertThat(actual.get(search).get(row))
                                .as("%s of %s under %s, seed %d", SEARCHES.get(search), rows.get(row), collation, SEED)
                                .isEqualTo(expected.get(search).get(row));
                    }
                }
            }
        }
    }

    private static List<Expression> searches(Expression text, Expression sought) {
        return Lists.map(SEARCHES, name -> switch (name) {
            case "POSITION" -> call(name, sought, text, Terms.number(2));
            case "REPLACE" -> call("LOWER", call(name, text, sought, Terms.text("-")));
            case "SPLIT_PART" -> call("LOWER", call(name, text, sought, Terms.number(2)));
            default -> call(name, text, sought);
        });
    }

    private static Expression call(String name, Expression... arguments) {
        return Calls.scalar(Functions.get(name), List.of(arguments), Settings.DEFAULTS, Origin.UNKNOWN);
    }

    private Expression text(int bound) {
        String letters = random.ints(random.nextInt(bound), 0, LETTERS.size())
                .mapToObj(LETTERS::get)
                .collect(Collectors.joining());
        return new Expression.Literal(DataType.TEXT, Value.of(letters));
    }
}
