databaseChangeLog:
  - changeSet:
      id: tables
      author: firn
      changes:
        - createSequence: { sequenceName: tickets, startValue: 10 }
        - createTable:
            tableName: customers
            remarks: Who buys
            columns:
              - column: { name: id, type: int, autoIncrement: true, constraints: { primaryKey: true } }
              - column: { name: name, type: varchar(20), remarks: In full, constraints: { nullable: false } }
              - column: { name: joined, type: datetime, defaultValueComputed: CURRENT_TIMESTAMP }
        - createTable:
            tableName: orders
            columns:
              - column: { name: customer, type: int }
              - column: { name: amount, type: "decimal(8,2)" }
        - addForeignKeyConstraint:
            constraintName: buyer
            baseTableName: orders
            baseColumnNames: customer
            referencedTableName: customers
            referencedColumnNames: id
        - insert:
            tableName: customers
            columns:
              - column: { name: name, value: Ada }
  - changeSet:
      id: cities
      author: firn
      preConditions:
        - tableExists: { tableName: customers }
        - columnExists: { tableName: customers, columnName: name }
        - sequenceExists: { sequenceName: tickets }
        - foreignKeyConstraintExists: { foreignKeyName: buyer, foreignKeyTableName: orders }
      changes:
        - addColumn:
            tableName: customers
            columns:
              - column: { name: city, type: varchar(20), defaultValue: Oslo }
        - addUniqueConstraint: { tableName: customers, columnNames: name, constraintName: one_name }
        - addNotNullConstraint: { tableName: orders, columnName: amount }
        - renameColumn: { tableName: orders, oldColumnName: amount, newColumnName: total }
        - renameTable: { oldTableName: orders, newTableName: sales }
        - createView: { viewName: names, selectQuery: "SELECT name, city FROM customers" }
