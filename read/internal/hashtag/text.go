// Package hashtag finds the tags in a text, in a cell that lists them, or in a category.
package hashtag

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/scalar"
)

const wideHash = "＃"

// MaxPerPost is the most tags that a post may have.
const MaxPerPost = 1000

// Normal returns the normal forms of spellings, each once.
func Normal(spellings [][]byte) []string {
	var tags []string
	for _, spelling := range spellings {
		if tag := post.NormalTag(string(spelling)); tag != "" && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}

func plainTagByte(c byte) bool { return scalar.IsLetter(c) || scalar.IsDigit(c) || c == '_' }

// AppendFromText finds the tags in a text, as they are spelled. It stops once past MaxPerPost.
func AppendFromText(tags [][]byte, text []byte) [][]byte {
	if bytes.IndexByte(text, wideHash[0]) >= 0 {
		text = bytes.ReplaceAll(text, []byte(wideHash), []byte("#"))
	}
	if bytes.IndexByte(text, '#') < 0 {
		return tags
	}
	limit, lastEnd, chinese := len(tags)+MaxPerPost, -1, isChinese(text)
	for at := 0; at < len(text) && len(tags) <= limit; {
		skip := bytes.IndexByte(text[at:], '#')
		if skip < 0 {
			break
		}
		mark := at + skip
		end, isTag := tagEnd(text, mark+1)
		at = end
		closing := 0
		if chinese {
			closing = topicEnd(text, mark, end)
		}
		apart := mark == 0 || text[mark-1] == ' ' || mark == lastEnd
		if !apart && (isInLink(text, mark, end) || endsWord(text[:mark], closing > 0)) {
			continue
		}
		if closing > 0 {
			tags, at, lastEnd = append(tags, topicName(text[mark+1:closing])), closing+1, closing+1
		} else if isTag {
			tags, lastEnd = append(tags, text[mark+1:end]), end
		}
	}
	return tags
}

// tagEnd returns where the run of tag characters from start ends, and whether it
// is a tag: a number alone, as in "#1", is not.
func tagEnd(text []byte, start int) (end int, isTag bool) {
	for end = start; end < len(text); {
		if c := text[end]; scalar.IsLetter(c) {
			end, isTag = end+1, true
			continue
		} else if c < utf8.RuneSelf {
			if !scalar.IsDigit(c) && c != '_' {
				break
			}
			end++
			continue
		}
		r, size := utf8.DecodeRune(text[end:])
		switch {
		case unicode.IsLetter(r):
			isTag = true
		case unicode.IsNumber(r), end > start && joinsTag(r, text[end+size:]):
		default:
			return end, isTag && end-start <= post.MaxTagBytes
		}
		end += size
	}
	return end, isTag && end-start <= post.MaxTagBytes
}

// joinsTag reports whether r continues a tag though it could not begin one.
func joinsTag(r rune, rest []byte) bool {
	switch r {
	case '\u200c', '\u200d', '·', '・', '་', '־', '׳', '״': // these stand inside words of some scripts
		next, _ := utf8.DecodeRune(rest)
		return unicode.IsLetter(next) || unicode.IsMark(next)
	}
	return unicode.In(r, unicode.Mn, unicode.Mc) && !unicode.Is(unicode.Variation_Selector, r)
}

// endsWord reports whether a '#' after the text is inside a word. Chinese has no spaces, so
// a topic may follow any word but a letter alone, as in "C#".
func endsWord(text []byte, beforeTopic bool) bool {
	last, size := utf8.DecodeLastRune(text)
	if beforeTopic {
		return unicode.Is(unicode.Latin, last) && (size == len(text) || !plainTagByte(text[len(text)-size-1]))
	}
	return last < utf8.RuneSelf && plainTagByte(byte(last)) || unicode.Is(unicode.Latin, last)
}

// isInLink reports whether a '#' is inside a link or a character reference.
func isInLink(text []byte, mark, end int) bool {
	const longestLink = 2048
	if text[mark-1] == '&' && end < len(text) && text[end] == ';' {
		return true
	}
	start := mark
	for start > max(0, mark-longestLink) && text[start-1] > ' ' && text[start-1] < utf8.RuneSelf {
		start--
	}
	word := text[start:mark]
	dot := bytes.IndexByte(word, '.')
	hasPath := dot > 0 && dot+1 < len(word) && scalar.IsLetter(word[dot+1]) && bytes.IndexByte(word[dot:], '/') > 0
	return hasPath || bytes.Contains(word, []byte("://"))
}

// AppendWithout appends a text without its plain hashtags: those in ASCII that follow a space. Its words stay the same.
func AppendWithout(to, text []byte) []byte {
	for from := 0; ; {
		mark := bytes.IndexByte(text[from:], '#')
		if mark < 0 {
			return append(to, text...)
		}
		mark += from
		end := mark + 1
		for end < len(text) && text[end] > ' ' && text[end] < utf8.RuneSelf {
			end++
		}
		from = end
		if mark > 0 && text[mark-1] == ' ' && (end == len(text) || text[end] == ' ') {
			to, text, from = append(to, text[:mark-1]...), text[end:], 0
		}
	}
}
