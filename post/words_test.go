package post

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func wordsOf(text string) (words []string) {
	for _, word := range AppendWords(nil, []byte(text)) {
		words = append(words, text[word.From:word.To])
	}
	return words
}

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"Power out, AGAIN! 5th time":           "Power out AGAIN th time",
		"ask @ada or ＠bob, ada@example.org ok": "ask or ok",
		"see https://example.org/ada now#tag":  "see now",
		"#flood ＃flood café\u00a0потоп ❤️❤️":   "café потоп",
		"बिजली गई":                             "बिजली गई",
		"停电了 ok":                               "停电 电了 ok",
	} {
		if got := strings.Join(wordsOf(text), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if words := AppendWords(nil, []byte("Überall ÜBERALL überalles")); words[0].Hash != words[1].Hash || words[0].Hash == words[2].Hash {
		t.Errorf("got %v", words)
	}
}

func FuzzWords(f *testing.F) {
	f.Add("Power out @ada 停电了 #tag \xff")
	f.Fuzz(func(t *testing.T, text string) {
		for _, word := range wordsOf(text) {
			if !utf8.ValidString(word) || utf8.RuneCountInString(word) < shortestWord || strings.ContainsAny(word, "@＠/# ") {
				t.Errorf("%q gave %q", text, word)
			}
		}
	})
}
