package advice

import "fmt"

func ExamplePhrase() {
	err := Questions{Notef("the times have no zone").With("give", InputZone.Is("UTC"))}
	fmt.Println(err)
	fmt.Println(Phrase(err, func(s Setting) string { return "zone=" + s.Value }))
	fmt.Println(Phrase(err, func(Setting) string { return "" }))
	// Output:
	// the times have no zone; give InputZone="UTC"
	// the times have no zone; give zone=UTC
	// the times have no zone
}
