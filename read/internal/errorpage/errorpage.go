// Package errorpage recognises what a server sends in place of data, and finds its message.
package errorpage

import (
	"bytes"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/throng/throng/read/internal/table"
)

// HeadBytes is how much of a file is looked at.
const HeadBytes = 64 << 10

// Error is a saved answer that holds no data. It is of the kind [table.ErrFormat].
type Error struct {
	isWebPage bool
	message   string
}

func (e *Error) Error() string {
	switch {
	case !e.isWebPage:
		return fmt.Sprintf("this is a server's error, saved in place of the data: %.300q; download it again", e.message)
	case e.message == "":
		return "this is a web page, which is not read; download the data itself"
	}
	return fmt.Sprintf("this is a web page, which is not read: it says %.300q; download the data itself", e.message)
}

func (e *Error) Unwrap() error { return table.ErrFormat }

var (
	webPage  = regexp.MustCompile(`(?is)^(<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|body)[\s>]`)
	headings = regexp.MustCompile(`(?is)<(?:title|h1)[^>]*>(.*?)</(?:title|h1)>`)
	// xmlError is that of a map server or an object store.
	xmlError    = regexp.MustCompile(`^(<\?xml[^>]*>\s*)?<(\w+:)?(Error|\w*ExceptionReport)[\s>]`)
	xmlMessages = regexp.MustCompile(`(?s)<(?:\w+:)?(?:Message|ExceptionText|ServiceException)(?:\s[^>]*)?>(.*?)</`)
	tag         = regexp.MustCompile(`<[^>]*>`)
)

// InMarkup returns the error for a web page or an error in XML, or else nil.
func InMarkup(head []byte) error {
	head = bytes.TrimLeft(head[:min(len(head), HeadBytes)], "\ufeff \t\r\n")
	isWebPage, wanted := webPage.Match(head), xmlMessages
	if isWebPage {
		wanted = headings
	} else if !xmlError.Match(head) {
		return nil
	}
	var texts []string
	for _, match := range wanted.FindAllSubmatch(head, 2) {
		texts = append(texts, html.UnescapeString(string(tag.ReplaceAll(match[1], nil))))
	}
	return &Error{isWebPage, joined(texts)}
}

// InJSON returns the error for a document such as ArcGIS, Socrata and CKAN send when they fail, or else nil.
func InJSON(document []byte) error {
	if len(document) > HeadBytes {
		return nil
	}
	page, _ := fastjson.ParseBytes(document) // nil, which has no members, if it is not JSON
	texts := append(textsIn(page.Get("error")), textsIn(page.Get("errors"))...)
	if page.GetBool("error") || page.Exists("errorCode") || page.Exists("code") && page.Exists("message") {
		texts = append(texts, textsIn(page.Get("message"))...)
	}
	if len(texts) == 0 {
		return nil
	}
	return &Error{message: joined(texts)}
}

// textsIn returns the strings in a value, at any depth.
func textsIn(value *fastjson.Value) (texts []string) {
	if text := value.GetStringBytes(); len(text) > 0 {
		return []string{string(text)}
	}
	for _, item := range value.GetArray() {
		texts = append(texts, textsIn(item)...)
	}
	value.GetObject().Visit(func(_ []byte, member *fastjson.Value) { texts = append(texts, textsIn(member)...) })
	return texts
}

func joined(texts []string) string {
	for i, text := range texts {
		texts[i] = strings.Join(strings.Fields(text), " ")
	}
	return strings.Join(slices.Compact(slices.DeleteFunc(texts, func(text string) bool { return text == "" })), ": ")
}
