/// A warehouse's nodes as the executors of one Spark application, whose driver is the warehouse's process. Spark core
/// schedules, shuffles and retries; it never sees a row. The only code that knows Spark.
package firn.cluster;
