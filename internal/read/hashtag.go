package read

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/valyala/fastjson"

	"github.com/throng/throng/post"
)

const wideHash = "＃"

// Hashtags returns the normalised tags in a text, each once.
func Hashtags(text string) []string { return normalTags(appendHashtags(nil, []byte(text))) }

// SplitTags returns the normalised tags in a cell of a tags column, each once.
func SplitTags(cell string) []string { return normalTags(appendListedTags(nil, []byte(cell))) }

func normalTags(spellings [][]byte) []string {
	var tags []string
	for _, spelling := range spellings {
		if tag := post.NormalTag(string(spelling)); tag != "" && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}

func plainTagByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' }

// appendListedTags splits a cell of a tags column. It stops once past MaxTagsPerPost.
func appendListedTags(tags [][]byte, cell []byte) [][]byte {
	if isMissing(cell) {
		return tags
	}
	if cell[0] == '[' {
		if list, err := fastjson.ParseBytes(cell); err == nil {
			return appendJSONTags(tags, list)
		}
	}
	limit := len(tags) + MaxTagsPerPost
	for tag := range bytes.FieldsFuncSeq(cell, partsTags) {
		if tag = bytes.Trim(tag, `"'[]{}`); len(tag) > 0 {
			if tags = append(tags, tag); len(tags) > limit {
				break
			}
		}
	}
	return tags
}

func partsTags(r rune) bool {
	switch r {
	case ',', ';', '|', '#', '＃', '，', '、', '；':
		return true
	}
	return unicode.IsSpace(r)
}

// appendJSONTags takes a list of strings, or of objects such as Twitter's entities.
func appendJSONTags(tags [][]byte, list *fastjson.Value) [][]byte {
	for _, item := range list.GetArray() {
		for _, key := range [...]string{"text", "tag", "name"} {
			if inner := item.Get(key); inner != nil {
				item = inner
			}
		}
		if item.Type() == fastjson.TypeNumber {
			tags = append(tags, item.MarshalTo(nil))
		} else if tag := item.GetStringBytes(); len(tag) > 0 {
			tags = append(tags, tag)
		}
	}
	return tags
}

// appendHashtags finds the tags in a text, as they are spelled. It stops once past MaxTagsPerPost.
func appendHashtags(tags [][]byte, text []byte) [][]byte {
	if bytes.IndexByte(text, wideHash[0]) >= 0 {
		text = bytes.ReplaceAll(text, []byte(wideHash), []byte("#"))
	}
	limit, lastEnd := len(tags)+MaxTagsPerPost, -1
	for at := 0; at < len(text) && len(tags) <= limit; {
		skip := bytes.IndexByte(text[at:], '#')
		if skip < 0 {
			break
		}
		mark := at + skip
		end, isTag := tagEnd(text, mark+1)
		at = end
		if !isTag || mark > 0 && text[mark-1] != ' ' && mark != lastEnd && !startsTag(text, mark, end) {
			continue
		}
		tags, lastEnd = append(tags, text[mark+1:end]), end
		if end < len(text) && text[end] == '#' && closesTopic(text, mark, end) {
			at, lastEnd = end+1, end+1
		}
	}
	return tags
}

// tagEnd returns where the run of tag characters from start ends, and whether it
// is a tag: a number alone, as in "#1", is not.
func tagEnd(text []byte, start int) (end int, isTag bool) {
	for end = start; end < len(text); {
		if c := text[end]; isLetter(c) {
			end, isTag = end+1, true
			continue
		} else if c < utf8.RuneSelf {
			if !isDigit(c) && c != '_' {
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

// startsTag rules out a '#' inside a word, a character reference or a link.
func startsTag(text []byte, mark, end int) bool {
	const longestLink = 2048
	before, _ := utf8.DecodeLastRune(text[:mark])
	if before == '&' && end < len(text) && text[end] == ';' {
		return false
	}
	if before < utf8.RuneSelf && plainTagByte(byte(before)) || unicode.Is(unicode.Latin, before) {
		return false
	}
	start := mark
	for start > max(0, mark-longestLink) && text[start-1] > ' ' && text[start-1] < utf8.RuneSelf {
		start--
	}
	word := text[start:mark]
	dot := bytes.IndexByte(word, '.')
	hasPath := dot > 0 && dot+1 < len(word) && isLetter(word[dot+1]) && bytes.IndexByte(word[dot:], '/') > 0
	return !hasPath && !bytes.Contains(word, []byte("://"))
}

// closesTopic reports whether the '#' at end closes a Weibo topic, "#话题#", and does
// not open the next of a chain, "#one#two". Topics are Chinese, and pair their marks.
func closesTopic(text []byte, mark, end int) bool {
	const reach = 1000
	word := text[mark:min(len(text), end+reach)]
	if space := bytes.IndexAny(word, " \n"); space >= 0 {
		word = word[:space]
	}
	before := text[max(0, mark-reach):mark]
	chained := bytes.Count(before[bytes.LastIndexAny(before, " \n")+1:], []byte("#"))%2 == 1
	return !chained && bytes.Count(word, []byte("#"))%2 == 0 &&
		bytes.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Han, r) }) &&
		!bytes.ContainsFunc(word, func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Hangul) })
}

// appendCategory appends a cell such as "Noise - Residential" as one tag, with its words joined by underscores.
func appendCategory(tags [][]byte, cell []byte) [][]byte {
	words := bytes.FieldsFunc(cell, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
	if len(words) == 0 || isMissing(bare(cell)) {
		return tags
	}
	return append(tags, bytes.Join(words, []byte("_")))
}
