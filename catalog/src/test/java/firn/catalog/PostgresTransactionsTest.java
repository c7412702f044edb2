package firn.catalog;

import firn.testing.Postgres;
import java.nio.file.Path;

class PostgresTransactionsTest extends TransactionsTest {
    @Override
    CatalogLocation location(Path folder) {
        return new CatalogLocation.Postgres(Postgres.shared().newUrl(), null);
    }
}
