package firn.services.statement.listing;

import firn.catalog.Definition;
import firn.catalog.Namespace;
import firn.services.reply.Outcome;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.StatementContext;
import firn.services.statement.TransactionStatements;
import firn.services.statement.VariableStatements;
import firn.services.statement.account.AccountDdl;
import firn.services.statement.account.NetworkPolicyDdl;
import firn.services.statement.account.ShareDdl;
import firn.services.statement.ddl.SequenceDdl;
import firn.sql.tree.Statement;
import java.util.List;

/// SHOW. It reads only the catalog, and needs no warehouse.
public final class ShowStatements {
    private final StatementContext context;

    public ShowStatements(StatementContext context) {
        this.context = context;
    }

    public Outcome show(Statement.Show show) {
        if (show.history()) {
            return new HistoryListings(context).show(show);
        }
        var scope = new ShowScope(context, show.scope());
        var listings = new ObjectListings(context);
        return switch (show.kind()) {
            case DATABASES -> objects(show, scope.inAccount(Namespace.DATABASE), listings.databases());
            case WAREHOUSES ->
                objects(show, scope.inAccount(Namespace.WAREHOUSE), new WarehouseListing(context).columns());
            case SCHEMAS -> objects(show, scope.schemas(), listings.schemas());
            case OBJECTS -> objects(show, scope.inSchemas(Namespace.RELATION), listings.objects());
            case TABLES -> objects(show, relations(scope, Definition.Table.class), listings.tables());
            case VIEWS -> objects(show, relations(scope, Definition.View.class), listings.views());
            case STAGES -> objects(show, scope.inSchemas(Namespace.STAGE), StageListings.SHOW);
            case SEQUENCES -> objects(show, scope.inSchemas(Namespace.SEQUENCE), new SequenceDdl(context).listing());
            case FILE_FORMATS -> objects(show, scope.inSchemas(Namespace.FILE_FORMAT), FormatListings.SHOW);
            case COLUMNS -> ColumnListings.show(context, show, scope.relations());
            case PRIMARY_KEYS -> KeyListings.own(context, scope.relations(), Definition.KeyKind.PRIMARY);
            case UNIQUE_KEYS -> KeyListings.own(context, scope.relations(), Definition.KeyKind.UNIQUE);
            case IMPORTED_KEYS -> KeyListings.imported(context, scope.relations());
            case EXPORTED_KEYS -> KeyListings.exported(context, scope.relations());
            case LOCKS -> new TransactionStatements(context).showLocks(show);
            case TRANSACTIONS -> new TransactionStatements(context).showTransactions(show);
            case VARIABLES -> new VariableStatements(context).show(show);
            case FUNCTIONS, USER_FUNCTIONS -> FunctionListings.show(context, show, scope.inSchemas(Namespace.FUNCTION));
            case PROCEDURES, USER_PROCEDURES -> FunctionListings.procedures(context, scope);
            case INDEXES,
                    DYNAMIC_TABLES,
                    EVENT_TABLES,
                    EXTERNAL_TABLES,
                    HYBRID_TABLES,
                    ICEBERG_TABLES,
                    MATERIALIZED_VIEWS,
                    SEMANTIC_VIEWS,
                    STREAMS,
                    TASKS,
                    PIPES,
                    TAGS,
                    MASKING_POLICIES,
                    ROW_ACCESS_POLICIES -> AbsentObjects.show(context, show);
            case ROLES -> objects(show, scope.inAccount(Namespace.ROLE), new GrantListings(context).roles());
            case ACCOUNTS -> objects(show, scope.inAccount(Namespace.ACCOUNT), new AccountDdl(context).listing());
            case SHARES -> new ShareDdl(context).show(show);
            case USERS -> new UserListings(context).show(show, scope.inAccount(Namespace.USER));
            case USER_PATS -> new UserListings(context).tokens(show);
            case MFA_METHODS -> new UserListings(context).secondFactors(show);
            case NETWORK_POLICIES -> objects(show, scope.inAccount(Namespace.NETWORK_POLICY), NetworkPolicyDdl.SHOW);
            case PARAMETERS -> new ParameterListing(context).show(show);
        };
    }

    private Outcome objects(Statement.Show show, List<Located> objects, Listing<Located> listing) {
        return (show.terse() ? ObjectListings.TERSE : listing)
                .of(context, ShowFilter.apply(show, objects, Located::name));
    }

    private static List<Located> relations(ShowScope scope, Class<? extends Definition> kind) {
        return scope.inSchemas(Namespace.RELATION).stream()
                .filter(relation -> kind.isInstance(relation.object().definition()))
                .toList();
    }
}
