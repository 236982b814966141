package post

import (
	"unicode"
	"unicode/utf8"
)

// Word is a word of a text.
type Word struct {
	// From and To are where its bytes lie.
	From, To int32
	// Hash is the same for every letter case.
	Hash uint32
	// Brief says that it has three letters or fewer, as filler has in nearly every language.
	Brief bool
}

// A word has from shortestWord to longestWord letters.
const shortestWord, briefWord, longestWord = 2, 3, 30

// AppendWords appends the words of a text, in any script. Hashtags are no words, and mentions
// and links may name a person, so those are left out. In a script that is written without
// spaces, each pair of neighbouring characters stands for a word.
func AppendWords(words []Word, text []byte) []Word {
	const offset, prime = 2166136261, 16777619 // FNV-1a
	word, letters := Word{Hash: offset}, 0
	var unspaced rune // the character before, if it is of such a script
	field, skipping := len(words), false
	var size int
	for at := 0; at <= len(text); at += size {
		for ; at < len(text) && text[at]|0x20-'a' < 26; at++ { // most letters are plain ones
			word.Hash, letters, unspaced = (word.Hash^uint32(text[at]|0x20))*prime, letters+1, 0
		}
		r := ' '
		size = 1
		if at < len(text) {
			r = rune(text[at])
		}
		kind := asciiKinds[r%utf8.RuneSelf]
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRune(text[at:])
			kind = kindOf(r)
		}
		if kind == letter {
			word.Hash, letters, unspaced = (word.Hash^uint32(unicode.ToLower(r)))*prime, letters+1, 0
			continue
		}
		if letters >= shortestWord && letters <= longestWord && !skipping {
			words = append(words, Word{word.From, int32(at), word.Hash, letters <= briefWord && at-int(word.From) <= 2*letters}) // wider letters are syllables
		}
		if kind == ideograph && unspaced != 0 && !skipping {
			words = append(words, Word{int32(at - utf8.RuneLen(unspaced)), int32(at + size), ((offset^uint32(unspaced))*prime ^ uint32(r)) * prime, false})
		}
		word, letters, unspaced = Word{From: int32(at + size), Hash: offset}, 0, 0
		switch kind {
		case ideograph:
			unspaced = r
		case space:
			field, skipping = len(words), false
		case address:
			words, skipping = words[:field], true
		case hashSign:
			skipping = true
		}
	}
	return words
}

type runeKind uint8

const (
	sign runeKind = iota
	letter
	ideograph
	space
	address // what marks a mention or a link
	hashSign
)

var asciiKinds = [utf8.RuneSelf]runeKind{' ': space, '\t': space, '\n': space, '\r': space, '@': address, '/': address, '#': hashSign}

func kindOf(r rune) runeKind {
	const firstUnspaced = 0x0E00 // Thai
	switch {
	case r == '＠':
		return address
	case r == '＃':
		return hashSign
	case unicode.IsSpace(r):
		return space
	case r >= firstUnspaced && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return ideograph
	case unicode.In(r, unicode.L, unicode.M) && !unicode.Is(unicode.Variation_Selector, r):
		return letter
	}
	return sign
}
