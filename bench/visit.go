package main

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
)

// visitVerb makes this program a visitor of `observe serve`, which does not end by itself.
const visitVerb = "visit"

// visit starts the server, fetches the page and the status, and stops it.
func visit(args []string) error {
	server := exec.Command(args[0], args[1:]...)
	server.Stderr = os.Stderr
	printed, err := server.StdoutPipe()
	if err = cmp.Or(err, server.Start()); err != nil {
		return err
	}
	var address string
	_, err = fmt.Fscan(printed, new(string), &address)
	address = strings.TrimSuffix(address, "/")
	err = cmp.Or(err, fetch(address+"/"), fetch(address+"/status"), server.Process.Kill())
	_ = server.Wait() // it was killed
	return err
}

func fetch(address string) error {
	response, err := http.Get(address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", address, response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}
