package javascript

import "testing"

func TestAPanicFailsOnlyThatFile(t *testing.T) {
	var broken *Splitter
	if module, err := broken.Module("a.js", "a.ts", []byte("const a = 1;"), false); module != nil || err == nil {
		t.Errorf("got %v, %v", module, err)
	}
}

func TestAPanicFailsOnlyThatDeclaration(t *testing.T) {
	var broken *Declaration
	if _, err := broken.parse(); err == nil {
		t.Error("got no error")
	}
}
