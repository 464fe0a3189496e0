package collect

import (
	"context"
	"errors"

	"observe/collectors/raw"
	"observe/internal/textfile"
)

// readIdentities reads the project's mailmap and author map at the tip. What
// cannot be read keeps its last text, and is asked for again on the next run.
func (p *project) readIdentities(ctx context.Context) {
	if p.coverage.Tip == p.memory.IdentitiesAt {
		return
	}
	if errors.Join(p.readMailmap(ctx), p.readAuthorMap(ctx)) == nil {
		p.memory.IdentitiesAt = p.coverage.Tip
	}
}

func (p *project) readMailmap(ctx context.Context) error {
	text, err := p.readFile(ctx, ".mailmap")
	if err == nil {
		p.coverage.Mailmap = string(text)
	}
	return err
}

func (p *project) readAuthorMap(ctx context.Context) error {
	for _, path := range p.Profile.AuthorMaps {
		text, err := p.readFile(ctx, path)
		if err != nil {
			return err
		}
		if logins := raw.Logins(text); len(logins) > 0 {
			p.coverage.Logins = logins
			break
		}
	}
	return nil
}

// readFile returns a text file at the tip, which is empty if there is no such file.
func (p *project) readFile(ctx context.Context, path string) ([]byte, error) {
	content, err := p.files.Read(ctx, p.repo.Name, p.coverage.Tip, path)
	if errors.Is(err, raw.ErrNotFound) {
		return nil, nil
	}
	if err != nil && p.fromGit.failure == nil {
		content, err = p.clone().File(ctx, p.coverage.Tip, path)
	}
	if err != nil {
		return nil, err
	}
	return textfile.Decode(content)
}
