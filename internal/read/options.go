// Package read turns files and request bodies into posts, and accounts for every row.
package read

// Load is a set of the optional columns to keep. Sources, weights and flags are always kept.
type Load uint8

// The optional columns.
const (
	LoadAuthors Load = 1 << iota
	LoadTags
	LoadText
	LoadUntaggedText // the text of only those posts that have no tag
	LoadIDs

	LoadAll = LoadAuthors | LoadTags | LoadText | LoadIDs
)

// Columns chooses columns by name, by position from 1, or by a dotted path into
// nested JSON. An empty choice is found from the names, and "none" leaves it out.
type Columns struct {
	// Time may name two columns, a date and a time of day, joined by '+'.
	Time string
	// Lat and Lon may name one column that holds both.
	Lat, Lon                            string
	User, Text, Tags, ID, Source, Count string
}

// Condition keeps the rows in which a column has a value. Conditions on the
// same column are alternatives; those on different columns must all hold.
type Condition struct{ Column, Value string }
