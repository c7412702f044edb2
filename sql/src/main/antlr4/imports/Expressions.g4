// Operators are flat lists, to which the builder applies precedence. So the parser recurses only at brackets and
// CASE, and a long chain costs no stack.
parser grammar Expressions;

expression: predicate (operators+=(AND | OR) predicate)*;
predicate: NOT* value test*;

test
    : operator=('=' | NOT_EQUAL | '<' | '<=' | '>' | '>=')
        (quantifier=(ALL | ANY | SOME) parenthesized | value)                               # comparisonTest
    | IS NOT? (truth=(NULL | TRUE | FALSE) | DISTINCT FROM value)                           # isTest
    | NOT? BETWEEN value AND value                                                          # betweenTest
    | NOT? IN parenthesized                                                                 # inTest
    | NOT? kind=(LIKE | ILIKE | RLIKE | REGEXP)
        (quantifier=(ALL | ANY | SOME) parenthesized | value) (ESCAPE constant)?            # likeTest
    ;

value: operand (operators+=('*' | '/' | '%' | '+' | '-' | '||') operand)*;
operand: prefixes+=('+' | '-' | PRIOR | CONNECT_BY_ROOT)* primary suffix*;

suffix
    : '::' dataType                                        # castSuffix
    | (':' anyWord | '[' expression ']') ('.' anyWord)*    # pathSuffix
    | COLLATE string                                       # collateSuffix
    | '(' '+' ')'                                          # outerJoinSuffix
    ;

primary
    : constant                                                        # constantPrimary
    | type=(WORD | TIME) string                                       # typedLiteral
    | INTERVAL string intervalUnits?                                  # interval
    | parenthesized                                                   # parenthesizedPrimary
    | EXISTS parenthesized                                            # exists
    | caseExpression                                                  # casePrimary
    | kind=(CAST | TRY_CAST) '(' expression AS dataType ((RENAME | ADD) WORD)? ')' # cast
    | POSITION '(' value (IN value | (',' expression)*) ')'           # position
    | call                                                            # callPrimary
    | (identifier '.')* COLUMN_POSITION                               # positionalColumn
    | (dynamicName | columnWord ('.' '.'? identifier)*)               # column
    | '[' (item (',' item)*)? ']'                                     # arrayLiteral
    | '{' (objectEntry (',' objectEntry)*)? '}'                       # objectLiteral
    | '{' kind=(WORD | TIME_UNIT) (string | call) '}'                 # driverEscape
    | STAGE_PATH                                                      # stagePrimary
    ;

// A subquery, a list, or one expression. In `((SELECT 1) UNION …)` the first operand parses as an expression.
parenthesized: '(' (bareQuery | item (',' item)* queryTail) ')';

// The first alternative spares long lists of constants the nodes of a full expression.
item: '-'? token=(NUMBER | STRING | NULL | TRUE | FALSE | '?') | expression | '*' '*' expression;

objectEntry: star | (string | identifier) ':' expression;
caseExpression: CASE subject=expression? whenBranch+ (ELSE otherwise=expression)? END;
whenBranch: WHEN expression THEN expression;

call
    : (dynamicName | (identifier '.' '.'?)* functionWord) '(' arguments? ')'
        (WITHIN GROUP '(' ORDER BY sortItems ')')?
        ((FROM edge=(FIRST | LAST))? nullTreatment? OVER (identifier | window))?
    ;
arguments
    : bareQuery
    | (DISTINCT | ALL)? argument (FROM expression (FOR expression)? | (',' argument)*) nullTreatment?
    ;
argument
    : (anyWord '=>')? (star | '(' star ')' | expression | '*' '*' expression | TABLE (balanced | objectName))
    | lambdaParameters '->' expression
    ;
lambdaParameters: identifier dataType? | '(' identifier dataType? (',' identifier dataType?)* ')';
nullTreatment: (IGNORE | RESPECT) NULLS;

star
    : (identifier '.')* '*' (ILIKE string)? (EXCLUDE (identifierList | excluded=identifier))?
        (REPLACE '(' replacement (',' replacement)* ')')? (RENAME (renaming | '(' renaming (',' renaming)* ')'))?
    ;
replacement: expression AS identifier;
renaming: identifier AS? identifier;

window: '(' identifier?? (PARTITION BY expression (',' expression)*)? (ORDER BY sortItems)? frame? ')';
frame: (ROWS | RANGE) (frameBound | BETWEEN frameBound AND frameBound);
frameBound: CURRENT ROW | (UNBOUNDED | value) (PRECEDING | FOLLOWING);
