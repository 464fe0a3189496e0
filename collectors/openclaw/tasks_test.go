package openclaw

import (
	"testing"

	"observe/collectors/javascript"
)

func TestAPanicInASearchReachesItsCaller(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("the panic was lost")
		}
	}()
	broken := &properties{release: newRelease(parsed{}), candidates: []*javascript.Declaration{nil}}
	broken.defaults(nil, nil, javascript.NewProgram(nil))
}
