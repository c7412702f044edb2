// What ALTER does to an object. The builder knows which of these suit each kind.
parser grammar Alterations;

alteration
    : RENAME TO objectName                                                                # renameObject
    | SWAP WITH objectName                                                                # swapObjects
    | UNSET propertyName (',' propertyName)*                                              # unsetProperties
    | clusterBy                                                                           # setClusteringKey
    | DROP WORD KEY                                                                       # dropClusteringKey
    | RENAME CONSTRAINT identifier TO identifier                                          # renameConstraint
    | RENAME COLUMN? identifier TO identifier                                             # renameColumn
    | ADD tableConstraint (',' tableConstraint)*                                          # addConstraints
    | DROP (CONSTRAINT identifier | PRIMARY KEY identifierList? | (UNIQUE | FOREIGN KEY) identifierList)
        (CASCADE | RESTRICT)?                                                             # dropConstraint
    | (SET | UNSET) SECURE                                                                # setSecure
    | (ADD | REMOVE | SET) (ACCOUNTS | ACCOUNT) '=' objectName (',' objectName)* option*  # changeAccounts
    | WORD MANAGED ACCESS                                                                 # manageAccess
    | SET option (','? option)*                                                           # setProperties
    | ((ADD | DROP | SET | UNSET | ALTER | MODIFY) otherFeature | (SET | UNSET) (TAG | CONTACT) | otherListChange | WORD)
        remainder                                                                         # otherAlteration
    | ADD COLUMN? (addedColumns | '(' addedColumns ')')                                   # addColumns
    | DROP COLUMN? ifExists? (identifier (',' COLUMN? identifier)* | identifierList)      # dropColumns
    | (ALTER | MODIFY) (columnChanges | '(' columnChanges ')')                            # alterColumns
    ;

// Of the session's own user or account, whose name is left out.
ownAlteration
    : (SET | UNSET) (TAG | WORD WORD? POLICY | SESSION POLICY) remainder
    | propertyChange
    ;
propertyChange: RENAME TO objectName | SET option (','? option)* | UNSET propertyName (',' propertyName)*;

userAction
    : ADD accessToken ifNotExists? identifier (','? option)*       # addToken
    | MODIFY accessToken ifExists? identifier propertyChange       # modifyToken
    | REMOVE accessToken ifExists? identifier                      # removeToken
    | WORD accessToken ifExists? identifier option*                # rotateToken
    | WORD MFA                                                     # enrollMfa
    | REMOVE MFA WORD identifier                                   # removeMfa
    | (ADD | MODIFY) MFA remainder                                 # otherMfaAction
    | WORD ALL WORD                                                # abortQueries
    ;
warehouseAction: WORD ((IF | ALL) WORD)?;
accessToken: PAT | PROGRAMMATIC ACCESS WORD;

propertyName: WORD | COMMENT;

// Policies, tags, search optimization and the like.
otherFeature
    : ALL? ROW ACCESS
    | (JOIN | WORD) POLICY
    | WORD OPTIMIZATION
    | WORD WORD (ON | FUNCTION | POLICY)
    | CONSTRAINT identifier (NOT | WORD | '(')
    | PRIMARY KEY
    ;

// Network rules and delegated authorizations.
otherListChange: (ADD | REMOVE) WORD ('=' | WORD (OF | FROM));

addedColumns: addedColumn (',' COLUMN? addedColumn)*;
addedColumn: ifNotExists? columnDefinition;
columnChanges: COLUMN? identifier columnChange (',' COLUMN? identifier columnChange)*;

columnChange
    : DROP DEFAULT                                     # dropDefault
    | SET DEFAULT expression                           # setDefault
    | (SET | DROP)? NOT NULL                           # changeNullability
    | (COMMENT string | UNSET COMMENT)                 # changeComment
    | (SET | UNSET) (TAG | WORD POLICY) remainder      # changeGovernance
    | (SET WORD WORD | WORD)? dataType (COLLATE string)? # changeType
    ;
