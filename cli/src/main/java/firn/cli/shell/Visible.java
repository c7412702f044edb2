package firn.cli.shell;

import java.util.regex.Pattern;

/// Spells out the characters that a terminal would obey rather than show.
final class Visible {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u2028-\\u202E\\u2066-\\u2069&&[^\\n]]");

    private Visible() {}

    /// Line feeds stay. The escapes are JSON's, so JSON keeps its meaning.
    static String of(String text) {
        return CONTROL.matcher(text)
                .replaceAll(found -> "\\\\u%04X".formatted((int) found.group().charAt(0)));
    }
}
