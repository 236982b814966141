package errorpage

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
)

var pages = map[string]string{
	`{"error":{"code":400,"message":"Unable to complete operation.","details":["Invalid query"]}}`: `"Unable to complete operation.: Invalid query"`,
	`{"code":"not_found","error":true,"message":"Cannot find view"}`:                               `"Cannot find view"`,
	`{"message":"No such column: x","errorCode":"query.soql.no-such-column"}`:                      `"No such column: x"`,
	`{"success":false,"error":{"__type":"Not Found Error","message":"Not found"}}`:                 `"Not Found Error: Not found"`,
	`{"errors":[{"message":"Rate limit exceeded","code":88}]}`:                                     `"Rate limit exceeded"`,
	`{"error":"\u001b[2J"}`: `"\x1b[2J"`,
	"\ufeff\n<!DOCTYPE HTML>\n<title>502 Bad\n Gateway</title><h1><b>502</b> Bad Gateway</h1>": `it says "502 Bad Gateway"`,
	"<html><body>Hello": "a web page, which is not read; download",
	`<?xml version="1.0"?><Error><Message>Access Denied</Message></Error>`:   `"Access Denied"`,
	`<ows:ExceptionReport a="b"><ows:ExceptionText>No layer</ows:Exception>`: `"No layer"`,

	`{"error":null,"data":[]}`: "<nil>", `{"error":false,"message":"ok"}`: "<nil>", `<?xml version="1.0"?><kml>`: "<nil>", "<header>,time": "<nil>",
}

func TestTheServersMessageIsQuoted(t *testing.T) {
	for page, want := range pages {
		if got := fmt.Sprint(cmp.Or(InMarkup([]byte(page)), InJSON([]byte(page)))); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", page, got)
		}
	}
}

func FuzzPages(f *testing.F) {
	for page := range pages {
		f.Add([]byte(page))
	}
	f.Fuzz(func(t *testing.T, page []byte) {
		if got := fmt.Sprint(cmp.Or(InMarkup(page), InJSON(page))); strings.ContainsAny(got, "\x1b\n") || len(got) > 4000 {
			t.Errorf("got %q", got)
		}
	})
}
