package firn.services;

import firn.catalog.CatalogLocation;

class PostgresTransactionTest extends TransactionTest {
    @Override
    CatalogLocation newCatalog() {
        return LocalServices.newPostgresCatalog();
    }
}
