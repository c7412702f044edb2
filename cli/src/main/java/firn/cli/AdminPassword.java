package firn.cli;

import java.io.PrintStream;
import java.security.SecureRandom;
import java.util.stream.Collectors;

/// The password that an operator gives to a user, at the first start or in a recovery.
final class AdminPassword {
    private static final int LENGTH = 20;
    private static final String ALPHABET = "abcdefghjkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789";

    private AdminPassword() {}

    /// A generated password is printed before it is stored, so that no crash can lock its user out.
    static String choose(PrintStream out, String introduction) {
        String given = System.getenv("FIRN_ADMIN_PASSWORD");
        if (given != null && !given.isEmpty()) {
            return given;
        }
        String made = new SecureRandom()
                .ints(LENGTH, 0, ALPHABET.length())
                .mapToObj(index -> ALPHABET.substring(index, index + 1))
                .collect(Collectors.joining());
        out.printf("%s is shown only this once:%n%n    %s%n%n", introduction, made);
        return made;
    }
}
