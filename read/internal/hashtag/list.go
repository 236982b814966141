package hashtag

import (
	"bytes"
	"unicode"

	"github.com/valyala/fastjson"

	"github.com/throng/throng/read/internal/scalar"
)

// AppendListed splits a cell of a tags column. It stops once past MaxPerPost.
func AppendListed(tags [][]byte, cell []byte) [][]byte {
	if scalar.IsMissing(cell) {
		return tags
	}
	if cell[0] == '[' {
		if list, err := fastjson.ParseBytes(cell); err == nil {
			return appendJSONTags(tags, list)
		}
	}
	limit := len(tags) + MaxPerPost
	for tag := range bytes.FieldsFuncSeq(cell, partsTags) {
		if bare := bytes.Trim(tag, `"'[]{}`); len(bare) > 0 {
			tags = append(tags, bare)
		}
		if len(tags) > limit {
			break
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

// AppendCategory appends a cell such as "Noise - Residential" as one tag, with its words joined by underscores.
func AppendCategory(tags [][]byte, cell []byte) [][]byte {
	words := bytes.FieldsFunc(cell, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
	if len(words) == 0 || scalar.IsMissing(scalar.Bare(cell)) {
		return tags
	}
	return append(tags, bytes.Join(words, []byte("_")))
}
