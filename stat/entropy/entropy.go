// Package entropy measures the Shannon entropy of a sequence of symbols as it
// grows, or as a window slides along it, in constant time for each symbol.
package entropy

import "math"

// Counter holds a bag of symbols. The zero value is empty.
type Counter[S comparable] struct {
	counts map[S]int
	total  int
	// The sum of c log2 c over the counts is kept in integers, so that it does not
	// drift: equal bags have equal entropy, however they came about.
	sum fixed
}

// fixed is the number whole + fraction/fractionScale.
type fixed struct{ whole, fraction int64 }

const fractionScale = 1 << 38

func (f fixed) plus(g fixed) fixed  { return fixed{f.whole + g.whole, f.fraction + g.fraction} }
func (f fixed) minus(g fixed) fixed { return fixed{f.whole - g.whole, f.fraction - g.fraction} }

func xLogX(count int) fixed {
	if count < 2 {
		return fixed{}
	}
	x := float64(count) * math.Log(float64(count)) * math.Log2E
	whole := int64(x)
	return fixed{whole, int64(math.RoundToEven((x - float64(whole)) * fractionScale))}
}

// Add puts a symbol in the bag.
func (c *Counter[S]) Add(symbol S) {
	if c.counts == nil {
		c.counts = map[S]int{}
	}
	c.change(symbol, +1)
}

// Remove takes a symbol out. It panics if the bag holds none.
func (c *Counter[S]) Remove(symbol S) { c.change(symbol, -1) }

func (c *Counter[S]) change(symbol S, by int) {
	before := c.counts[symbol]
	switch after := before + by; {
	case after < 0:
		panic("entropy: removed a symbol that was not added")
	case after == 0:
		delete(c.counts, symbol)
	default:
		c.counts[symbol] = after
	}
	c.sum = c.sum.plus(xLogX(before + by)).minus(xLogX(before))
	c.total += by
}

// Len returns how many symbols the bag holds, repeats included.
func (c *Counter[S]) Len() int { return c.total }

// Bits returns H = -sum p log2 p, where p is each symbol's share of the bag
// (Shannon, 1948). It is exactly 0 for an empty bag or a single kind of symbol.
func (c *Counter[S]) Bits() float64 {
	if c.total == 0 {
		return 0
	}
	all := xLogX(c.total).minus(c.sum)
	return (float64(all.whole) + float64(all.fraction)/fractionScale) / float64(c.total)
}

// Cumulative returns, for each position, the entropy of the symbols up to and including it.
func Cumulative[S comparable](symbols []S) []float64 { return Windowed(symbols, len(symbols)) }

// Windowed returns, for each position, the entropy of the last window symbols up
// to and including it, or of all of them while there are fewer. It panics if
// window is negative.
func Windowed[S comparable](symbols []S, window int) []float64 {
	var bag Counter[S]
	bits := make([]float64, len(symbols))
	for i, symbol := range symbols {
		bag.Add(symbol)
		if i >= window {
			bag.Remove(symbols[i-window])
		}
		bits[i] = bag.Bits()
	}
	return bits
}
