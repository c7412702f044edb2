package firn.catalog;

import java.security.SecureRandom;
import java.util.HexFormat;

/// Random keys that every server of the installation must have. Each is made at its first use, and kept sealed.
final class InstallationSecrets {
    private static final int KEY_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Database database;

    InstallationSecrets(Database database) {
        this.database = database;
    }

    byte[] get(String name) {
        byte[] fresh = new byte[KEY_BYTES];
        RANDOM.nextBytes(fresh);
        String sealed = database.write(handle -> {
            handle.execute(
                    "INSERT INTO secrets VALUES (?, ?) ON CONFLICT DO NOTHING",
                    name,
                    database.sealer()
                            .seal(CatalogObject.ORGANIZATION, HexFormat.of().formatHex(fresh)));
            return handle.select("SELECT secret FROM secrets WHERE name = ?", name)
                    .mapTo(String.class)
                    .one();
        });
        return HexFormat.of().parseHex(database.sealer().unseal(sealed));
    }
}
