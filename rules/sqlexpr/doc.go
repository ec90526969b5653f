// Package sqlexpr reads Spark SQL and prints it for an engine with Spark's meaning: Spark 4.1, ANSI
// mode, UTC.
//
// Parse and ParseQuery give a tree, as do Build and the constructors. Format prints a tree as Spark
// SQL again. A Scope resolves its names, works out its types and compiles it for one engine. Only
// known functions, resolved names and newly quoted literals reach the compiled SQL, and whatever
// cannot keep its meaning on an engine is refused as Unsupported.
package sqlexpr
