package hashtag

import (
	"bytes"
	"encoding/binary"
	"unicode"
	"unicode/utf8"
)

// Weibo writes a topic between two marks, as in "#话题#", and allows spaces and signs in it.

// maxTopicBytes is Weibo's limit of 32 characters, with room for a kind such as "[超话]".
const maxTopicBytes = 32*3 + 16

// isChinese reports whether a text has Han characters, and none that mark it as Japanese or Korean.
func isChinese(text []byte) bool {
	const firstLeadByte = 0xe1 // in UTF-8, of all these scripts
	at := 0
	for at+8 <= len(text) && binary.LittleEndian.Uint64(text[at:])&0x8080808080808080 == 0 {
		at += 8
	}
	for at < len(text) && text[at] < firstLeadByte {
		at++
	}
	return bytes.ContainsFunc(text[at:], isHan) &&
		!bytes.ContainsFunc(text[at:], func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Hangul) })
}

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

// topicEnd returns the index of the mark that closes a topic opened at mark, or 0 if the mark
// opens a plain hashtag, whose letters run up to end.
func topicEnd(text []byte, mark, end int) int {
	length := bytes.IndexByte(text[mark+1:min(len(text), mark+2+maxTopicBytes)], '#')
	closing := mark + 1 + length
	switch {
	case length <= 0:
		return 0
	case closing == end && pairsUp(text, mark, end), closing > end && isPhrase(text[mark+1:closing], text[closing+1:]):
		return closing
	}
	return 0
}

// pairsUp tells "#话题#" from a chain, "#one#two": the marks of its word come in pairs.
func pairsUp(text []byte, mark, end int) bool {
	const reach = 1000
	word := text[mark:min(len(text), end+reach)]
	if space := bytes.IndexAny(word, " \n"); space >= 0 {
		word = word[:space]
	}
	before := text[max(0, mark-reach):mark]
	chained := bytes.Count(before[bytes.LastIndexAny(before, " \n")+1:], []byte("#"))%2 == 1
	return !chained && bytes.Count(word, []byte("#"))%2 == 0
}

// isPhrase tells "#mini trip# 出发" from two hashtags with words between them.
func isPhrase(inner, after []byte) bool {
	if len(bytes.TrimSpace(inner)) < len(inner) || bytes.ContainsAny(inner, "\n/") {
		return false
	}
	next, _ := utf8.DecodeRune(after)
	if !unicode.IsLetter(next) {
		return true
	}
	return isHan(next) && bytes.Count(after[:min(len(after), 1000)], []byte("#"))%2 == 0
}

// topicName drops the kind that Weibo adds to some topics, as in "[超话]".
func topicName(topic []byte) []byte {
	if open := bytes.LastIndexByte(topic, '['); open > 0 && topic[len(topic)-1] == ']' {
		return topic[:open]
	}
	return topic
}
