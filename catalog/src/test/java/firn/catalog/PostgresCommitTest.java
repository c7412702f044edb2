package firn.catalog;

import firn.testing.Postgres;

class PostgresCommitTest extends CommitTest {
    @Override
    CatalogLocation location() {
        return new CatalogLocation.Postgres(Postgres.shared().newUrl(), null);
    }
}
