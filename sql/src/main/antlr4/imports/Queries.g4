parser grammar Queries;

query: bareQuery | '(' query ')' queryTail;

// A query that does not open with a parenthesis, so that one token tells it from an expression or a join.
bareQuery: (with queryTerm | select) queryTail;
queryTerm: select | '(' query ')';
queryTail: (setOperator queryTerm)* orderBy? limit? (FOR UPDATE (WORD NUMBER?)?)?;
setOperator: kind=(UNION | INTERSECT | EXCEPT | MINUS) (ALL | DISTINCT)? (BY NAME)?;

with: WITH cte (',' cte)*;
cte: RECURSIVE? identifier identifierList? AS? '(' query ')';

orderBy: ORDER BY (ALL direction | sortItems);
sortItems: sortItem (',' sortItem)*;
sortItem: expression direction;
direction: (ASC | DESC)? (NULLS (FIRST | LAST))?;

limit
    : LIMIT count=constant (OFFSET offset=constant)?
    | OFFSET offset=constant (ROW | ROWS)? fetch?
    | fetch
    ;
fetch: FETCH (FIRST | NEXT)? constant (ROW | ROWS)? ONLY?;

select
    : SELECT (TOP top+=constant)? ((ALL | DISTINCT) (TOP top+=constant)?)? selectItem (',' selectItem)* ','?
        (FROM relations)? hierarchy* (WHERE where=expression hierarchy*)? groupBy? (HAVING having=expression)?
        windows? (QUALIFY qualify=expression)?
    ;
selectItem: star | expression (AS identifier | bareColumnAlias)?;
hierarchy: START WITH expression | CONNECT BY expression (',' expression)*;
windows: WINDOW identifier AS window (',' identifier AS window)*;

// ROLLUP and CUBE parse as calls.
groupBy: GROUP BY (ALL | groupingElement (',' groupingElement)*);
groupingElement: GROUPING SETS '(' groupingElement (',' groupingElement)* ')' | '(' ')' | expression;

values: VALUES row (',' row)*;
row: '(' item (',' item)* ')';

relations: relation (',' relation)*;

// Flat, because `a JOIN b JOIN c ON x ON y` shows its nesting only at the end.
relation: aliasedSource joinStep*;
joinStep
    : NATURAL? (kind=(INNER | CROSS | ASOF) | kind=(LEFT | RIGHT | FULL) OUTER?)? DIRECTED? JOIN aliasedSource # join
    | ON expression                                                                                   # joinOn
    | USING identifierList                                                                            # joinUsing
    | MATCH_CONDITION '(' expression ')'                                                              # joinMatch
    | (FIRST | LAST) '(' identifier ')'                                                               # joinReadOrder
    ;

aliasedSource: source sourceModifier* (tableAlias (sourceModifier+ tableAlias?)?)?;
tableAlias: (AS tableWord | bareTableAlias) identifierList?;

source
    : objectName                                              # tableSource
    | LATERAL? '(' (bareQuery | relation queryTail) ')'       # nestedSource
    | LATERAL? TABLE '(' (expression | bareQuery) ')'         # tableFunctionSource
    | LATERAL call                                            # lateralCallSource
    | values                                                  # valuesSource
    | (STAGE_PATH | string) ('(' argument (',' argument)* ','? ')')? # stageSource
    | WORD balanced                                           # specialSource
    | COLUMN_POSITION                                         # pipedSource
    ;

sourceModifier
    : timeTravel
    | CHANGES '(' WORD '=>' anyWord ')' timeTravel (END '(' anyWord '=>' expression ')')?
    | (SAMPLE | TABLESAMPLE) method=(ROW | WORD)? '(' constant ROWS? ')' (seedWord=WORD '(' constant ')')?
    | PIVOT '(' call (AS? suffixName=identifier)? FOR identifier ('.' identifier)* IN '(' pivotValues ')'
        (DEFAULT ON NULL '(' expression ')')? ')'
    | UNPIVOT ((INCLUDE | EXCLUDE) NULLS)? '(' identifier FOR identifier IN '(' selectItem (',' selectItem)* ')' ')'
    | RESAMPLE '(' USING identifier ('.' identifier)* INCREMENT (balanced | ~('(' | ')'))* ')'
    | MATCH_RECOGNIZE '(' (PARTITION BY expression (',' expression)*)? (ORDER BY sortItems)?
        (MEASURES (balanced | ~('(' | ')' | PATTERN))+ | (ALL | WORD | AFTER) (~('(' | ')' | PATTERN))+)?
        PATTERN balanced DEFINE identifier AS expression (',' identifier AS expression)* ')'
    ;
timeTravel: (AT | BEFORE) '(' anyWord '=>' expression ')';
pivotValues: ANY orderBy? | bareQuery | selectItem (',' selectItem)*;
