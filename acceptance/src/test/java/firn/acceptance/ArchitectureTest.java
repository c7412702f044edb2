package firn.acceptance;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> MODULES = List.of(
            "sql",
            "planner",
            "kernel",
            "storage",
            "warehouse",
            "cluster",
            "catalog",
            "services",
            "server",
            "bench",
            "cli");
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("firn");

    @Test
    void aModuleUsesOnlyThoseAboveIt() {
        for (int i = 0; i < MODULES.size() - 1; i++) {
            String[] below = MODULES.subList(i + 1, MODULES.size()).stream()
                    .map(module -> "firn." + module + "..")
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage("firn." + MODULES.get(i) + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(below)
                    .check(CLASSES);
        }
    }

    /// The benchmarks use plain DuckDB as their peer.
    @Test
    void onlyTheKernelKnowsDuckDb() {
        noClasses()
                .that()
                .resideOutsideOfPackages("firn.kernel..", "firn.bench..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.duckdb..")
                .check(CLASSES);
    }

    /// It is on the class path only where there is a cluster.
    @Test
    void nothingDependsOnSparkOrItsModule() {
        noClasses()
                .that()
                .resideOutsideOfPackages("firn.cluster..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.spark..", "scala..", "firn.cluster..")
                .check(CLASSES);
    }

    @Test
    void onlyTheKernelAndTheCatalogRunSql() {
        noClasses()
                .that()
                .resideInAnyPackage("firn.planner..", "firn.warehouse..", "firn.services..", "firn.server..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("java.sql..")
                .check(CLASSES);
    }
}
