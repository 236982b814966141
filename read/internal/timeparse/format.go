package timeparse

import (
	"bytes"
	"fmt"
	"strings"
)

// Format is what the user has said of the layout.
type Format struct {
	layout  layout
	pattern string
	// From1904 says that a spreadsheet's days count from 1904, as in old Mac workbooks.
	From1904 bool
}

// IsGiven reports whether the format says anything of the layout.
func (f Format) IsGiven() bool { return f.layout != anyLayout }

// epochDays returns where the numbers of a spreadsheet start, in days before 1970.
func (f Format) epochDays() float64 {
	if f.From1904 {
		return 24107
	}
	return 25569
}

const patternVerbs = "YymdeHIMSfpbBaAzZ%"

// ParseFormat reads a word such as "day-first", or a pattern such as "%d/%m/%Y".
func ParseFormat(text string) (Format, error) {
	if text == "" {
		return Format{}, nil
	}
	for l := range patterned {
		if text == l.String() && l != eitherFirst && l != monthName {
			return Format{layout: l}, nil
		}
	}
	pattern := strings.NewReplacer("%F", "%Y-%m-%d", "%T", "%H:%M:%S", "%-", "%").Replace(text)
	verbs := ""
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '%' {
			i++
			if i == len(pattern) || strings.IndexByte(patternVerbs, pattern[i]) < 0 {
				return Format{}, fmt.Errorf("in %q, each %% must be followed by one of %s", text, patternVerbs)
			}
			verbs += pattern[i : i+1]
		}
	}
	if !strings.ContainsAny(verbs, "Yy") || !strings.ContainsAny(verbs, "mbB") || !strings.ContainsAny(verbs, "de") {
		return Format{}, fmt.Errorf("%q is not day-first, month-first, year-first, unix, unix-ms, unix-us, "+
			"unix-ns, spreadsheet, or a pattern with a whole date such as '%%d/%%m/%%Y %%H:%%M'", text)
	}
	return Format{layout: patterned, pattern: pattern}, nil
}

// scanPattern reads a time as strptime would.
func (c *civil) scanPattern(text []byte, pattern string) bool {
	var date dateParts
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '%' {
			i++
			if pattern[i] != '%' {
				size := c.scanVerb(pattern[i], text, &date)
				if size == 0 {
					return false
				}
				text = text[size:]
				continue
			}
		}
		switch {
		case pattern[i] == ' ':
			text = bytes.TrimLeft(text, " ")
		case len(text) > 0 && text[0] == pattern[i]:
			text = text[1:]
		default:
			return false
		}
	}
	c.month = max(c.month, date.month)
	return len(text) == 0
}

func (c *civil) scanVerb(verb byte, text []byte, date *dateParts) int {
	value, size := leadingNumber(text, 2)
	switch verb {
	case 'Y':
		c.year, size = leadingNumber(text, 4)
		return sizeIf(size == 4, size)
	case 'y':
		c.year = fullYear(value, size)
	case 'm':
		c.month = value
	case 'd', 'e':
		c.day = value
	case 'H', 'I':
		c.seconds, c.hasClock = c.seconds+value*3600, true
		return sizeIf(value <= 24, size)
	case 'M':
		c.seconds += value * 60
		return sizeIf(value < 60, size)
	case 'S':
		c.seconds += min(value, 59)
		return sizeIf(value <= 60, size)
	case 'f':
		_, size = leadingNumber(text, 9)
	case 'z':
		c.offset, size = parseOffset(text)
		if size == 0 {
			return c.scanWord(text, date)
		}
		c.hasOffset = true
	default:
		return c.scanWord(text, date)
	}
	return size
}
