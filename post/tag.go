package post

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// MaxTagBytes is the length of the longest tag. A longer run of letters is not taken for one.
const MaxTagBytes = 400

// NormalTag returns the one form that all spellings of a tag share: composed,
// case-folded, without '#', and with '_' for spaces. It is empty if tag is no tag.
func NormalTag(tag string) string {
	if len(tag) > MaxTagBytes {
		return ""
	}
	if !strings.ContainsFunc(tag, needsFolding) {
		if strings.Trim(tag, "_") == "" {
			return ""
		}
		return strings.ToLower(tag)
	}
	tag = norm.NFKC.String(cases.Fold().String(norm.NFKC.String(strings.ToValidUTF8(tag, ""))))
	tag = strings.ReplaceAll(tag, "i\u0307", "i") // what the Turkish İ folds to
	tag = strings.Join(strings.FieldsFunc(tag, func(r rune) bool {
		return r == '#' || unicode.IsSpace(r) || unicode.IsControl(r)
	}), "_")
	if !strings.ContainsFunc(tag, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.So) }) {
		return ""
	}
	return tag
}

// needsFolding reports whether a character is other than an ASCII letter, digit or underscore.
func needsFolding(r rune) bool {
	letter := r|0x20 >= 'a' && r|0x20 <= 'z'
	return !letter && (r < '0' || r > '9') && r != '_'
}
