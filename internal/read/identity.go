package read

import (
	"bytes"
	"strconv"

	"github.com/zeebo/xxh3"
)

// identifier returns an id as text, or nothing if it is missing or a spreadsheet has
// rounded it to such as 1.14E+18. A whole number loses the ".0" that some tools add.
func identifier(cell []byte) []byte {
	if cell = bare(cell); len(cell) > 2 && isDigit(cell[0]) {
		if cell[1]|2 == '.' && bytes.ContainsAny(cell, "eE") || bytes.IndexByte(cell, '+') > 0 {
			if _, rounded := parseNumber(cell); rounded {
				return nil
			}
		}
		if whole, cut := bytes.CutSuffix(cell, []byte(".0")); cut {
			if _, ok := wholeNumber(whole); ok {
				return whole
			}
		}
	}
	if isMissing(cell) {
		return nil
	}
	return cell
}

// Hash returns what the Author column holds for an author's id; 0 if it is empty.
func Hash(author string) uint64 { return hashAuthor([]byte(author)) }

// HashID returns what the ID column holds for a post's id; 0 if it is empty.
func HashID(id string) uint64 { return hashID([]byte(id)) }

func hashAuthor(cell []byte) uint64 {
	if cell = identifier(cell); len(cell) == 0 {
		return 0
	}
	return max(xxh3.Hash(cell), 1)
}

func hashID(cell []byte) uint64 {
	n, ok := wholeNumber(cell)
	if !ok {
		cell = identifier(cell)
		n, ok = wholeNumber(cell)
	}
	if ok && (cell[0] != '0' || len(cell) == 1) {
		return hashSerial(n)
	}
	return hashAuthor(cell)
}

// Ids that are numbers are only multiplied. That can be undone, to see at a glance
// that a file numbered in order has no repeats.
const (
	serialFactor  = 0x9e3779b97f4a7c15
	serialInverse = 0xf1de83e19937733d
)

func hashSerial(n uint64) uint64 { return (n + 1) * serialFactor }

// hashInteger is hashID for an id that is stored as a number.
func hashInteger(id int64) uint64 {
	switch {
	case id >= 0:
		return hashSerial(uint64(id))
	case id == noValue:
		return 0
	}
	return hashID(strconv.AppendInt(nil, id, 10))
}
