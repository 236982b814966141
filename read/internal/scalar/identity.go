package scalar

import (
	"bytes"
	"math"
	"strconv"

	"github.com/zeebo/xxh3"
)

// NoValue is a missing number in a column of integers.
const NoValue = math.MinInt64

// identifier returns an id as text, or nothing if it is missing or a spreadsheet has
// rounded it to such as 1.14E+18. A whole number loses the ".0" that some tools add.
func identifier(cell []byte) []byte {
	cell = Bare(cell)
	if len(cell) > 2 && IsDigit(cell[0]) {
		if cell[1]|2 == '.' && bytes.ContainsAny(cell, "eE") || bytes.IndexByte(cell, '+') > 0 {
			if _, rounded := Number(cell); rounded {
				return nil
			}
		}
		if whole, cut := bytes.CutSuffix(cell, []byte(".0")); cut {
			if _, ok := Whole(whole); ok {
				return whole
			}
		}
	}
	if IsMissing(cell) {
		return nil
	}
	return cell
}

// HashName returns what the Author column holds for an author's id; 0 if it is missing.
func HashName(cell []byte) uint64 {
	// Most names start with a letter, and are longer than any word for none.
	if n := len(cell); n <= len("null") || cell[0]|0x20-'a' >= 26 || cell[n-1]-'!' >= 0x5f {
		cell = identifier(cell)
	}
	if len(cell) == 0 {
		return 0
	}
	return max(xxh3.Hash(cell), 1)
}

// HashID returns what the ID column holds for a post's id; 0 if it is missing.
func HashID(cell []byte) uint64 {
	n, ok := Whole(cell)
	if !ok {
		cell = identifier(cell)
		n, ok = Whole(cell)
	}
	if ok && (cell[0] != '0' || len(cell) == 1) {
		return HashSerial(n)
	}
	return HashName(cell)
}

// Ids that are numbers are only multiplied. That can be undone, to see at a glance
// that a file numbered in order has no repeats.
const (
	serialFactor  = 0x9e3779b97f4a7c15
	serialInverse = 0xf1de83e19937733d
)

// HashSerial is HashID for a whole number.
func HashSerial(n uint64) uint64 { return (n + 1) * serialFactor }

// HashInteger is HashID for an id that is stored as a number.
func HashInteger(id int64) uint64 {
	if id >= 0 {
		return HashSerial(uint64(id))
	}
	return hashNegative(id)
}

func hashNegative(id int64) uint64 {
	if id == NoValue {
		return 0
	}
	return HashID(strconv.AppendInt(nil, id, 10))
}

// InSerialOrder reports whether hashed ids are numbers that only rise, and so cannot repeat.
func InSerialOrder(ids []uint64) bool {
	for i := 1; i < len(ids); i++ {
		if ids[i]*serialInverse <= ids[i-1]*serialInverse {
			return false
		}
	}
	return true
}
