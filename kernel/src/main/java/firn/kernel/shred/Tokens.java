package firn.kernel.shred;

import firn.kernel.fill.Words;

/// Finds where the values of canonical text end.
final class Tokens {
    /// Strings are searched eight bytes at a time, so that many must follow a text.
    static final int PADDING = Long.BYTES;

    private Tokens() {}

    static int valueEnd(byte[] text, int start) {
        byte first = text[start];
        if (first == '"') {
            return stringEnd(text, start);
        }
        if (first == '{' || first == '[') {
            return containerEnd(text, start);
        }
        int at = start + 1;
        while (text[at] != ',' && text[at] != '}' && text[at] != ']') {
            at++;
        }
        return at;
    }

    static int stringEnd(byte[] text, int start) {
        int at = quoteOrEscape(text, start + 1);
        while (text[at] == '\\') {
            at = quoteOrEscape(text, at + 2);
        }
        return at + 1;
    }

    static int quoteOrEscape(byte[] text, int from) {
        for (int at = from; ; at += Long.BYTES) {
            long word = Words.at(text, at);
            long found = Words.equalMask(word, Words.repeated('"')) | Words.equalMask(word, Words.repeated('\\'));
            if (found != 0) {
                return at + Words.before(found);
            }
        }
    }

    private static int containerEnd(byte[] text, int start) {
        int depth = 0;
        int at = start;
        do {
            byte next = text[at];
            at = next == '"' ? stringEnd(text, at) : at + 1;
            depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
        } while (depth > 0);
        return at;
    }
}
