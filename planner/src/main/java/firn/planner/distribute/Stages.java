package firn.planner.distribute;

import firn.sql.value.Value;
import java.util.List;

/// Runs what the search has settled on, before it goes on.
public interface Stages {
    /// Returns the count of rows.
    long run(Exchange exchange);

    /// The values of a driver's fragment of one column and few rows.
    List<Value> fetch(Fragment fragment);

    /// The count of rows that the driver has under a name.
    long rowCount(String input);
}
