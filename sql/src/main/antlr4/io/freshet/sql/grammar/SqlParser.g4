// PostgreSQL's dialect with Freshet's statements.
//
// A few tokens decide every choice, so SLL prediction is exact and parsing takes linear time. The
// grammar knows more than the binder builds, so that the binder can refuse a construct by name.
parser grammar SqlParser;

options { tokenVocab = SqlLexer; }

script : statement? (SEMICOLON statement?)* EOF ;

onlyQuery : query SEMICOLON* EOF ;

statement
    : query                                                                     # queryStatement
    | write                                                                     # writeStatement
    | TRUNCATE TABLE? ONLY? qualifiedName (COMMA ONLY? qualifiedName)*
        ((RESTART | CONTINUE) IDENTITY)? (CASCADE | RESTRICT)?                  # truncate
    | COPY (qualifiedName columnList? | subquery | OPEN subscribe CLOSE)
        direction=(FROM | TO) (STDIN | STDOUT | PROGRAM? string)
        WITH? (optionList | copyOption*) where?                                 # copy
    | CREATE STREAM ifNotExists? qualifiedName (SOURCE string)?
        (OPEN (streamElement (COMMA streamElement)*)? CLOSE)? withOptions?
        applyFunction?                                                          # createStream
    | CREATE EXTERNAL STREAM ifNotExists? qualifiedName
        OPEN (streamElement (COMMA streamElement)*)? CLOSE
        FROM string withOptions?                                                # createExternalStream
    | CREATE UNLOGGED? TABLE ifNotExists? qualifiedName
        ( OPEN (streamElement (COMMA streamElement)*)? CLOSE withOptions?
        | columnList? withOptions? AS query (WITH NO? DATA)?
        )                                                                       # createTable
    | CREATE UNIQUE? INDEX CONCURRENTLY? (ifNotExists? name=identifier)?
        ON ONLY? qualifiedName (USING method=identifier)?
        OPEN sortItem classes+=identifier? (COMMA sortItem classes+=identifier?)* CLOSE
        (INCLUDE columnList)?
        withOptions? where?                                                     # createIndex
    | ALTER kind=(TABLE | STREAM) (IF EXISTS)? ONLY? qualifiedName
        alteration                                                              # alter
    | ALTER (STREAMVIEW | MATERIALIZED VIEW) qualifiedName SET optionList       # alterView
    | FLUSH                                                                     # flush
    | (VACUUM FULL? FREEZE? VERBOSE? ANALYZE? | ANALYZE VERBOSE?) optionList?
        (qualifiedName columnList? (COMMA qualifiedName columnList?)*)?         # vacuum
    | DROP INDEX CONCURRENTLY? (IF EXISTS)?
        qualifiedName (COMMA qualifiedName)* (CASCADE | RESTRICT)?              # dropIndex
    | CREATE (OR REPLACE)? VIEW ifNotExists? qualifiedName columnList?
        withOptions? AS query (WITH identifier? CHECK rest)?                    # createPlainView
    | CREATE (OR REPLACE)? MATERIALIZED VIEW ifNotExists? qualifiedName columnList?
        withOptions? AS query (WITH NO? DATA)?                                  # createView
    | CREATE (OR REPLACE)? STREAMVIEW ifNotExists? name=qualifiedName ON stream=qualifiedName
        OPEN selectItem (COMMA selectItem)* CLOSE withOptions? eventWindow?     # createStreamView
    | CREATE EXTERNAL TABLE ifNotExists? qualifiedName
        OPEN (streamElement (COMMA streamElement)*)? CLOSE
        FROM string withOptions?                                                # createExternalTable
    | CREATE (OR REPLACE)? FUNCTION ifNotExists? qualifiedName functionParameters
        RETURNS (TABLE rest | SETOF? typeName functionClause* (RETURN expression | BEGIN rest)?) # createFunction
    | DROP FUNCTION (IF EXISTS)?
        functionSignature (COMMA functionSignature)* (CASCADE | RESTRICT)?      # dropFunction
    | DROP (EXTERNAL? STREAM | EXTERNAL? TABLE | STREAMVIEW | MATERIALIZED? VIEW) (IF EXISTS)?
        qualifiedName (COMMA qualifiedName)* (CASCADE | RESTRICT)?              # drop
    | subscribe                                                                 # subscribeStatement
    | CREATE SINK ifNotExists? name=qualifiedName
        FROM (view=qualifiedName | VIEWS LIKE pattern=string)
        INTO url=string withOptions?                                            # createSink
    | DROP SINK (IF EXISTS)?
        qualifiedName (COMMA qualifiedName)* (CASCADE | RESTRICT)?              # dropSink
    | CREATE FEED ifNotExists? name=qualifiedName INTO target=qualifiedName FROM url=string
        withOptions? applyFunction?                                             # createFeed
    | action=(BEGIN | SUSPEND | RESUME | END) FEED qualifiedName                # controlFeed
    | DROP FEED (IF EXISTS)?
        qualifiedName (COMMA qualifiedName)* (CASCADE | RESTRICT)?              # dropFeed
    | EXPLAIN ANALYZE? VERBOSE? optionList*
        (MATERIALIZED VIEW qualifiedName | query | write | (CREATE | EXECUTE) rest) # explain
    | sessionStatement                                                          # session
    | unsupportedCommand rest                                                   # unsupported
    ;

unsupportedCommand
    : MERGE | GRANT | REVOKE | COMMENT | REFRESH
    | LISTEN | UNLISTEN | NOTIFY | LOCK
    | SAVEPOINT | RELEASE | REINDEX | CALL | DO
    | ROLLBACK (WORK | TRANSACTION)? TO
    | (CREATE | DROP) unsupportedObject
    | CREATE OR REPLACE (unsupportedObject | EXTERNAL (TABLE | STREAM) | FEED | SINK)
    | ALTER (unsupportedObject | EXTERNAL (TABLE | STREAM) | FUNCTION)
    | ALTER (FEED | INDEX | SINK | STREAMVIEW | MATERIALIZED? VIEW)
    ;

unsupportedObject
    : (TEMP | TEMPORARY | UNLOGGED)? SEQUENCE
    | (TEMP | TEMPORARY | RECURSIVE) VIEW
    | (TEMP | TEMPORARY) TABLE
    | PROCEDURE | TRIGGER | TYPE | DOMAIN | SCHEMA | DATABASE | EXTENSION
    | USER | ROLE
    ;

// The remainder of a statement that is refused whatever it says.
rest : ~SEMICOLON* ;

subscribe : SUBSCRIBE (qualifiedName | subquery) (AFTER after=(INTEGER | PARAMETER))? ;

// Writes

write : writeWith? (insert | update | delete) ;

writeWith : WITH_WRITE RECURSIVE? namedQuery (COMMA namedQuery)* ;

insert
    : INSERT INTO qualifiedName (AS identifier)? columnList? (DEFAULT VALUES | query)
        onConflict? returning?
    ;

update : UPDATE fromItem SET assignments (FROM fromItem (COMMA fromItem)*)? where? returning? ;

delete : DELETE FROM fromItem (USING fromItem (COMMA fromItem)*)? where? returning? ;

onConflict
    : ON CONFLICT (OPEN expression (COMMA expression)* CLOSE where? | ON CONSTRAINT identifier)?
        DO (NOTHING | UPDATE SET assignments filter=where?)
    ;

assignments : columnAssignment (COMMA columnAssignment)* ;

columnAssignment : (identifier | columnList) EQUAL expression ;

returning : RETURNING selectItem (COMMA selectItem)* ;

// Definitions

ifNotExists : IF NOT EXISTS ;

applyFunction : APPLY FUNCTION qualifiedName ;

alteration
    : ADD COLUMN? ifNotExists? streamElement (COMMA alteration)?
    | SET optionList
    | action=SET ~(OPEN | SEMICOLON) rest
    | action=~(ADD | SET | DOT | SEMICOLON) rest
    ;

functionSignature : qualifiedName functionParameters? ;

functionParameters : OPEN (functionParameter (COMMA functionParameter)*)? CLOSE ;

functionParameter
    : direction=(IN | OUT | INOUT | VARIADIC)? identifier? typeName ((DEFAULT | EQUAL) expression)?
    ;

functionClause
    : LANGUAGE optionValue
    | AS string (COMMA string)?
    | STRICT | (CALLED | RETURNS NULL) ON NULL INPUT
    | IMMUTABLE | STABLE | VOLATILE
    | NOT? LEAKPROOF | (PARALLEL | SECURITY) identifier | COST (INTEGER | DECIMAL)
    ;

streamElement
    : identifier typeName columnClause*
    | (CONSTRAINT identifier)? (keyConstraint | check | FOREIGN KEY columnList references)
    ;

keyConstraint : (PRIMARY KEY | UNIQUE) columnList ;

columnClause
    : (CONSTRAINT identifier)?
        ( NOT? word=NULL
        | word=DEFAULT value
        | word=(PATH | FORMAT) string
        | word=GENERATED ALWAYS AS open expression CLOSE STORED
        | word=GENERATED (ALWAYS | BY DEFAULT) AS IDENTITY
        | PRIMARY KEY
        | UNIQUE
        | references
        | check
        )
    ;

references
    : REFERENCES qualifiedName columnList?
        (ON (DELETE | UPDATE) (CASCADE | RESTRICT | NO identifier | SET (NULL | DEFAULT)))*
    ;

check : CHECK open expression CLOSE ;

withOptions : WITH optionList ;

optionList : OPEN option (COMMA option)* CLOSE ;

option : label EQUAL? (optionValue | STAR | columnList)? ;

optionValue
    : string | (PLUS | MINUS)? (INTEGER | DECIMAL) | identifier | functionKeyword | TRUE | FALSE | ON
    ;

// The syntax from before PostgreSQL 9.0.
copyOption
    : name=(BINARY | CSV | HEADER | FREEZE)
    | name=(DELIMITER | NULL | QUOTE | ESCAPE | ENCODING) AS? string
    | name=FORCE (QUOTE | NOT? NULL) (STAR | identifier (COMMA identifier)*)
    ;

// Sessions

sessionStatement
    : SET (SESSION | LOCAL)? setting                                            # set
    | RESET (ALL | settingName)                                                 # reset
    | SHOW (ALL | settingName)                                                  # show
    | ALTER SYSTEM (SET assignment | RESET settingName)                         # alterSystem
    | (BEGIN (WORK | TRANSACTION)? | START TRANSACTION) transactionModes?       # begin
    | verb=(COMMIT | END | ROLLBACK | ABORT) (WORK | TRANSACTION)?
        (AND NO? CHAIN)?                                                        # finish
    | PREPARE identifier (OPEN typeName (COMMA typeName)* CLOSE)? AS statement  # prepare
    | EXECUTE identifier row?                                                   # execute
    | DECLARE identifier (BINARY | ASENSITIVE | INSENSITIVE | NO? SCROLL)* CURSOR
        ((WITH | WITHOUT) HOLD)? FOR query                                      # declare
    | (FETCH | MOVE) fetchDirection? (FROM | IN)? identifier                    # fetch
    | CLOSE_WORD (ALL | identifier)                                             # closeCursor
    | DEALLOCATE PREPARE? (ALL | identifier)                                    # deallocate
    | DISCARD target=(ALL | PLANS | SEQUENCES | TEMP | TEMPORARY)               # discard
    | CHECKPOINT                                                                # checkpoint
    ;

fetchDirection
    : NEXT | PRIOR | FIRST | LAST | FORWARD | BACKWARD
    | (FORWARD | BACKWARD | ABSOLUTE | RELATIVE)? (ALL | (PLUS | MINUS)? INTEGER)
    ;

setting
    : assignment
    | TIME ZONE (DEFAULT | optionValue | INTERVAL string intervalFields?)
    | (NAMES | SCHEMA | ROLE | SESSION AUTHORIZATION) (DEFAULT | optionValue)
    | (SESSION CHARACTERISTICS AS)? TRANSACTION transactionModes
    ;

assignment : settingName (TO | EQUAL) (DEFAULT | optionValue (COMMA optionValue)*) ;

settingName : qualifiedName | TIME ZONE | TRANSACTION ISOLATION LEVEL | SESSION AUTHORIZATION ;

transactionModes : transactionMode (COMMA? transactionMode)* ;

transactionMode : ISOLATION LEVEL isolationLevel | READ (ONLY | WRITE) | NOT? DEFERRABLE ;

isolationLevel : SERIALIZABLE | REPEATABLE READ | READ (COMMITTED | UNCOMMITTED) ;

// Queries

query
    : with? queryTerm (setOperator queryTerm)* orderBy?
        (limit offset? | offset limit?)? locking? emit?
    ;

with : WITH RECURSIVE? namedQuery (COMMA namedQuery)* ;

namedQuery : identifier columnList? AS (NOT? MATERIALIZED)? subquery ;

setOperator : name=(UNION | INTERSECT | EXCEPT) (ALL | DISTINCT)? ;

queryTerm : select | values | TABLE qualifiedName | subquery ;

subquery : OPEN_QUERY query CLOSE ;

values : VALUES row (COMMA row)* ;

row : (OPEN | OPEN_QUERY) expression (COMMA expression)* CLOSE ;

select
    : SELECT (ALL | DISTINCT (ON row)?)? (selectItem (COMMA selectItem)*)?
        (INTO qualifiedName)? (FROM fromItem (COMMA fromItem)*)? where?
        (GROUP BY (ALL | DISTINCT)? groupItem (COMMA groupItem)*)?
        (HAVING having=expression)? windows? eventWindow?
    ;

selectItem : STAR | expression (AS label | bareLabel)? ;

where : WHERE expression ;

groupItem : OPEN CLOSE | GROUPING SETS OPEN groupItem (COMMA groupItem)* CLOSE | expression ;

windows : WINDOW identifier AS window (COMMA identifier AS window)* ;

eventWindow : WITHIN value | BEGIN row END row ;

orderBy : ORDER BY sortItem (COMMA sortItem)* ;

sortItem : expression (ASC | DESC | USING (LESS | GREATER))? (NULLS (FIRST | LAST))? ;

limit
    : LIMIT (ALL | expression)
    | FETCH (FIRST | NEXT) value? (ROW | ROWS) (ONLY | WITH TIES)
    ;

offset : OFFSET expression (ROW | ROWS)? ;

locking
    : FOR ((NO KEY)? UPDATE | KEY? SHARE) (OF qualifiedName (COMMA qualifiedName)*)?
        (NOWAIT | SKIP_WORD LOCKED)?
    ;

emit : EMIT ON WINDOW CLOSE_WORD ;

fromItem : source join* ;

join
    : (CROSS | NATURAL joinKind?) JOIN source
    | joinKind? JOIN fromItem (ON expression | USING columnList (AS identifier)?)
    ;

joinKind : INNER | (LEFT | RIGHT | FULL) OUTER? ;

source
    : ONLY? qualifiedName (FOR SYSTEM_TIME AS OF call)? alias?
        (TABLESAMPLE identifier row (REPEATABLE row)?)?                                   # namedSource
    | string withOptions? alias?                                                # fileSource
    | LATERAL? subquery alias?                                                  # querySource
    | LATERAL? call (WITH ORDINALITY)? alias?                                   # functionSource
    | LATERAL? ROWS FROM OPEN call (COMMA call)* CLOSE (WITH ORDINALITY)? alias? # rowsSource
    | OPEN fromItem CLOSE alias?                                                # nestedSource
    ;

alias : (AS identifier | bareAlias) (columnList | columnTypes)? ;

columnTypes : OPEN identifier typeName (COMMA identifier typeName)* CLOSE ;

columnList : OPEN identifier (COMMA identifier)* CLOSE ;

// Expressions. Alternatives are in order of precedence, the tightest first.

expression
    : value                                                                     # plain
    | expression NOT? BETWEEN (SYMMETRIC | ASYMMETRIC)? low=value AND high=value # between
    | expression NOT? IN (subquery | OPEN expression (COMMA expression)* CLOSE) # in
    | expression NOT? (operator=(LIKE | ILIKE) | operator=SIMILAR TO)
        pattern=value (ESCAPE escape=value)?                                    # like
    | left=expression
        operator=(EQUAL | NOT_EQUAL | LESS | LESS_OR_EQUAL | GREATER | GREATER_OR_EQUAL)
        right=expression                                                        # comparison
    | left=expression IS NOT? DISTINCT FROM right=expression                    # distinctFrom
    | expression (IS NOT? test=(NULL | TRUE | FALSE | UNKNOWN) | test=(ISNULL | NOTNULL)) # is
    | NOT expression                                                            # not
    | left=expression operator=AND right=expression                             # logical
    | left=expression operator=OR right=expression                              # logical
    ;

value
    : token=(INTEGER | DECIMAL | TRUE | FALSE | NULL | DEFAULT | PARAMETER)     # atom
    | string                                                                    # text
    | baseType string intervalFields?                                           # typedText
    | qualifiedName (DOT STAR)?                                                 # column
    | call (WITHIN GROUP OPEN orderBy CLOSE)? (FILTER OPEN where CLOSE)?
        (OVER (identifier | window))?                                           # function
    | specialCall                                                               # special
    | CAST open expression AS typeName CLOSE                                    # castCall
    | CASE subject=expression? when+ (ELSE otherwise=expression)? END           # case
    | ARRAY elements                                                            # array
    | OPEN expression (COMMA expression)* CLOSE (DOT (label | STAR))?           # parenthesized
    | ROW open (expression (COMMA expression)*)? CLOSE                          # rowValue
    | (EXISTS | ARRAY)? subquery                                                # subqueryValue
    | quantifier=(ANY | SOME | ALL) (subquery | OPEN expression CLOSE)          # quantified
    | value OPEN_BRACKET (index=expression (COLON expression?)? | COLON expression?)
        CLOSE_BRACKET                                                           # subscript
    | left=value OVERLAPS right=value                                           # overlaps
    | value DOUBLE_COLON typeName                                               # cast
    | operator=(PLUS | MINUS) value                                             # prefix
    | value COLLATE qualifiedName                                               # collate
    | left=value AT TIME ZONE right=value                                       # atTimeZone
    | left=value operator=CARET right=value                                     # infix
    | left=value operator=(STAR | SLASH | PERCENT) right=value                  # infix
    | left=value operator=(PLUS | MINUS) right=value                            # infix
    | operator=SYMBOL value                                                     # prefix
    | left=value
        (operator=SYMBOL | OPERATOR OPEN (identifier DOT)? operator=~CLOSE CLOSE)
        right=value                                                             # infix
    ;

when : WHEN condition=expression THEN result=expression ;

elements
    : OPEN_BRACKET (expression (COMMA expression)* | elements (COMMA elements)*)? CLOSE_BRACKET
    ;

call
    : functionName open (STAR | (ALL | DISTINCT)? argument (COMMA argument)* orderBy?)? CLOSE
    ;

argument : (VARIADIC | identifier ARROW)? expression ;

specialCall
    : EXTRACT OPEN (identifier | string) FROM expression CLOSE                  # extract
    | POSITION open needle=value IN haystack=value CLOSE                        # position
    | SUBSTRING open expression
        ( (COMMA expression)+
        | FROM from=expression (FOR count=expression)?
        | FOR count=expression (FROM from=expression)?
        | SIMILAR expression ESCAPE expression
        ) CLOSE                                                                 # substring
    | OVERLAY open expression
        ((COMMA expression)+ | PLACING expression FROM expression (FOR expression)?)
        CLOSE                                                                   # overlay
    | TRIM open (BOTH | LEADING | TRAILING)?
        (FROM expression | expression (FROM subject=expression)?) (COMMA expression)*
        CLOSE                                                                   # trim
    ;

window
    : OPEN identifier?? (PARTITION BY expression (COMMA expression)*)? orderBy?
        ((ROWS | RANGE | GROUPS) (frameBound | BETWEEN frameBound AND frameBound)
            (EXCLUDE (CURRENT ROW | GROUP | TIES | NO OTHERS))?)?
        CLOSE
    ;

frameBound : CURRENT ROW | value (PRECEDING | FOLLOWING) ;

// A parenthesis that belongs to the construct before it, though a subquery may be all that it holds.
open : OPEN | OPEN_QUERY ;

string : STRING | ESCAPE_STRING | DOLLAR_STRING ;

// Types

typeName : baseType (OPEN_BRACKET INTEGER? CLOSE_BRACKET | ARRAY)* ;

baseType
    : DOUBLE PRECISION
    | (CHARACTER | CHAR) VARYING? modifiers?
    | (TIME | TIMESTAMP) modifiers? ((WITH | WITHOUT) TIME ZONE)?
    | INTERVAL (modifiers | intervalFields)?
    | genericType modifiers?
    ;

genericType : IDENTIFIER DOT label | IDENTIFIER | QUOTED_IDENTIFIER | DOUBLE ;

modifiers : OPEN INTEGER (COMMA MINUS? INTEGER)? CLOSE ;

intervalFields : intervalField (TO intervalField)? ;

intervalField : YEAR | MONTH | DAY | HOUR | MINUTE | SECOND ;

// Names. As in PostgreSQL, each kind of keyword is a name in some places only.

qualifiedName : identifier (DOT label)* ;

functionName
    : identifier DOT label
    | IDENTIFIER | QUOTED_IDENTIFIER | unreservedKeyword | unitKeyword | functionKeyword | GROUPING
    ;

identifier : bareAlias | clauseKeyword ;

bareAlias : IDENTIFIER | QUOTED_IDENTIFIER | unreservedKeyword | columnKeyword | unitKeyword ;

bareLabel
    : IDENTIFIER | QUOTED_IDENTIFIER | unreservedKeyword | columnKeyword | labelKeyword | BEGIN
    ;

label : identifier | functionKeyword | labelKeyword | reservedKeyword ;

// A name anywhere.
unreservedKeyword
    : ABORT | ABSOLUTE | ADD | AFTER | ALTER | ALWAYS | APPLY | ASENSITIVE | AT | BACKWARD | BY
    | CALL | CALLED | CASCADE | CHAIN | CHARACTERISTICS | CHECKPOINT | CLOSE_WORD | COMMENT | COMMIT
    | COMMITTED | CONFLICT | CONTINUE | COPY | COST | CSV | CURRENT | CURSOR | DATA | DATABASE
    | DEALLOCATE | DECLARE | DELETE | DELIMITER | DISCARD | DOMAIN | DOUBLE | DROP | ENCODING
    | EXCLUDE | EXECUTE | EXPLAIN | EXTENSION | EXTERNAL | FEED | FIRST | FLUSH | FOLLOWING | FORCE
    | FORMAT | FORWARD | FUNCTION | GENERATED | GROUPS | HEADER | HOLD | IDENTITY | IF | IMMUTABLE
    | INCLUDE | INDEX | INOUT | INPUT | INSENSITIVE | INSERT | ISOLATION | KEY | LANGUAGE | LAST
    | LEAKPROOF | LEVEL | LISTEN | LOCAL | LOCK | LOCKED | MATERIALIZED | MERGE | MOVE | NAMES
    | NEXT | NO | NOTHING | NOTIFY | NOWAIT | NULLS | OF | ORDINALITY | OTHERS | OUT | PARALLEL
    | PARTITION | PATH | PLANS | PRECEDING | PREPARE | PRIOR | PROCEDURE | PROGRAM | QUOTE | RANGE
    | READ | RECURSIVE | REFRESH | REINDEX | RELATIVE | RELEASE | REPEATABLE | REPLACE | RESET
    | RESTART | RESTRICT | RESUME | RETURN | RETURNS | REVOKE | ROLE | ROLLBACK | ROWS | SAVEPOINT
    | SCHEMA | SCROLL | SECURITY | SEQUENCE | SEQUENCES | SERIALIZABLE | SESSION | SET | SETOF
    | SETS | SHARE | SHOW | SINK | SKIP_WORD | SOURCE | STABLE | START | STDIN | STDOUT | STORED
    | STREAM | STREAMVIEW | STRICT | SUBSCRIBE | SUSPEND | SYSTEM | SYSTEM_TIME | TEMP | TEMPORARY
    | TIES | TRANSACTION | TRIGGER | TRUNCATE | TYPE | UNCOMMITTED | UNKNOWN | UNLISTEN | UNLOGGED
    | UPDATE | USER | VACUUM | VIEW | VIEWS | VOLATILE | WORK | WRITE | ZONE
    ;

// A name for anything but a function.
columnKeyword
    : EXISTS | EXTRACT | GROUPING | INTERVAL | OVERLAY | POSITION | ROW | SUBSTRING | TIME
    | TIMESTAMP | TRIM | VALUES
    ;

// Could go on with a type or a call, so a result column needs AS to be named so.
unitKeyword
    : CHAR | CHARACTER | DAY | FILTER | HOUR | MINUTE | MONTH | OVER | PRECISION | SECOND | VARYING
    | WITHOUT | YEAR
    ;

// Could go on with an expression or a query, so any alias needs AS.
clauseKeyword
    : BEGIN | BETWEEN | EMIT | ESCAPE | OPERATOR | WITHIN
    ;

// A name for a function only.
functionKeyword
    : AUTHORIZATION | BINARY | CONCURRENTLY | CROSS | FREEZE | FULL | INNER | JOIN | LEFT
    | NATURAL | OUTER | OVERLAPS | RIGHT | TABLESAMPLE | VERBOSE
    ;

// Reserved, yet names a result column without AS.
labelKeyword
    : ANALYZE | ASC | BOTH | CASE | CAST | CHECK | COLUMN | CONSTRAINT | DEFAULT | DEFERRABLE | DESC
    | DO | END | FALSE | FOREIGN | LEADING | NULL | ONLY | PRIMARY | REFERENCES | TABLE | TRAILING
    | TRUE | UNIQUE
    ;

// A name only after AS or a dot.
reservedKeyword
    : ALL | AND | ANY | ARRAY | AS | ASYMMETRIC | COLLATE | CREATE | DISTINCT | ELSE | EXCEPT
    | FETCH | FOR | FROM | GRANT | GROUP | HAVING | ILIKE | IN | INTERSECT | INTO | IS | ISNULL
    | LATERAL | LIKE | LIMIT | NOT | NOTNULL | OFFSET | ON | OR | ORDER | PLACING | RETURNING
    | SELECT | SIMILAR | SOME | SYMMETRIC | THEN | TO | UNION | USING | VARIADIC | WHEN | WHERE
    | WINDOW | WITH
    ;
