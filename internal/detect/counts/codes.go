package counts

import (
	"math"
	"math/bits"

	"github.com/throng/throng/internal/locale/clock"
)

// An entry of a series has a byte that opens it, with a short step from the last one and a small count. Each byte before that adds an
// octal digit to the step, and each after it one to the count. Unlike varints, this is read without a branch, which would be mispredicted.
const (
	shortSteps, smallCounts = 32, 4

	opening             = 0x80
	addsStep, addsCount = 0x00, 0x40 // with no digit, the first is padding
	digits, places      = 7, 9
)

// code is what one byte does.
type code struct {
	step  clock.Slot
	count uint32
	// opens is 1 if it begins an entry, and keeps is then 0. Otherwise that has every bit.
	opens, keeps uint32
}

var codes = func() (table [256]code) {
	for b := range uint32(opening) {
		table[opening|b] = code{step: clock.Slot(b/smallCounts + 1), count: b%smallCounts + 1, opens: 1}
		table[b].keeps = math.MaxUint32
	}
	for b := range uint32(digits * places) {
		amount := (b%digits + 1) << (3 * (b / digits))
		table[addsStep+b+1].step, table[addsCount+b+1].count = clock.Slot(amount*shortSteps), amount*smallCounts
	}
	return table
}()

func opener(step, count uint32) byte {
	return opening | byte((step-1)%shortSteps*smallCounts+(count-1)%smallCounts)
}

func appendEntry(data []byte, step, count uint32) []byte {
	data = appendDigits(data, addsStep, (step-1)/shortSteps)
	return appendDigits(append(data, opener(step, count)), addsCount, (count-1)/smallCounts)
}

func appendDigits(data []byte, adds, rest uint32) []byte {
	for rest > 0 {
		place := min(uint32(bits.Len32(rest)-1)/3, places-1)
		digit := min(rest>>(3*place), digits)
		data, rest = append(data, byte(adds+place*digits+digit)), rest-digit<<(3*place)
	}
	return data
}

// decode returns the entries of a chunk, which follow a slot.
func decode(buffer *[chunkBytes]Entry, slot clock.Slot, data []byte) []Entry {
	var n, at, count uint32
	for _, b := range data {
		c := &codes[b]
		slot += c.step
		n, at, count = n+c.opens, at&c.keeps|uint32(slot)&^c.keeps, count&c.keeps+c.count
		buffer[n%chunkBytes] = Entry{clock.Slot(at), count}
	}
	return buffer[1 : n+1]
}

func scatter(bins []uint32, binOf []int32, slot clock.Slot, data []byte, factor uint32) {
	for _, b := range data {
		slot += codes[b].step
		if uint(slot) < uint(len(binOf)) {
			bins[binOf[slot]] += factor * codes[b].count
		}
	}
}
