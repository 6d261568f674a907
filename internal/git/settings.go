package git

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"
)

// minSecretLength is the shortest value that is masked. A shorter one, such as "test", would be masked everywhere.
const minSecretLength = 8

var (
	// settingLine matches a line that begins with a section, a setting, or both. The setting may be commented out.
	settingLine = regexp.MustCompile(
		`^\x{FEFF}?\s*(?:\[([\w-]+)(?:[^"\]]|"(?:[^"\\]|\\.)*")*\])?[\s#;]*(?:([\w-]+)\s*=(.*))?`)
	loginHeader = regexp.MustCompile(`(?i)^[\w-]*(auth|token|key|secret|cookie)[\w-]*\s*:\s*(.+)`)
	urlLogin    = regexp.MustCompile(`(?i)\b([a-z][a-z0-9+]*://)([^/\s"]+)@`)
	// tokenAsUser tells a token from a person's name in an address with no password.
	tokenAsUser    = regexp.MustCompile(`(?i)^(gh[pousr]_|github_pat_|glpat-)|token|^[\w-]{24,}$`)
	helperPassword = regexp.MustCompile(`password=["']?([^\s"';$\\]+)`)
	helperStore    = regexp.MustCompile(`store\s+--file[=\s]\s*(?:"([^"]+)"|'([^']+)'|(\S+))`)
)

// settings is what matters for logins in one of git's files of settings, or in a store of credentials.
type settings struct {
	// clean is the file without its logins. All else in it is as it was.
	clean   string
	secrets []string
	// includes and stores name other files: of settings, and of credentials.
	includes, stores []string
}

func parseSettings(content string) (s settings) {
	var clean strings.Builder
	var section, written, joined string
	for line := range strings.Lines(content) {
		text := strings.TrimRight(line, "\r\n")
		written += line
		if continues(text) {
			joined += text[:len(text)-1]
			continue
		}
		joined += text
		if kept := s.withoutLogins(&section, joined); kept != joined {
			written = kept + line[len(text):]
		}
		clean.WriteString(written)
		written, joined = "", ""
	}
	s.clean = clean.String() + s.withoutLogins(&section, written)
	return s
}

// continues reports whether a line goes on in the next.
func continues(line string) bool {
	backslashes := len(line) - len(strings.TrimRight(line, `\`))
	return backslashes%2 == 1 && strings.IndexAny(strings.TrimSpace(line), "#;") != 0
}

// withoutLogins takes note of what one line holds, and returns what is left of it. A line may begin a new section.
func (s *settings) withoutLogins(section *string, line string) string {
	parts := settingLine.FindStringSubmatch(line)
	if parts[1] != "" {
		*section = strings.ToLower(parts[1])
	}
	key, value, login := strings.ToLower(parts[2]), settingValue(parts[3]), false
	switch {
	case key == "path" && (*section == "include" || *section == "includeif"):
		s.includes = append(s.includes, value)
	case key == "extraheader":
		if header := loginHeader.FindStringSubmatch(value); header != nil {
			s.addHeader(header[2])
			login = true
		}
	case key == "helper":
		if store := helperStore.FindStringSubmatch(value); store != nil {
			s.stores = append(s.stores, strings.Join(store[1:], ""))
		}
		if password := helperPassword.FindStringSubmatch(value); password != nil {
			s.add(password[1])
			login = true
		}
	}
	if login {
		line = line[:settingLine.FindStringSubmatchIndex(line)[4]] // up to the key
	}
	return urlLogin.ReplaceAllStringFunc(line, s.withoutURLLogin)
}

// withoutURLLogin takes the start of an address, up to its @.
func (s *settings) withoutURLLogin(start string) string {
	parts := urlLogin.FindStringSubmatch(start)
	scheme, login := parts[1], parts[2]
	if !strings.Contains(login, ":") && (!strings.HasPrefix(scheme, "http") || !tokenAsUser.MatchString(login)) {
		return start
	}
	if decoded, err := url.PathUnescape(login); err == nil {
		login = decoded
	}
	s.addLogin(login)
	return scheme
}

// addHeader takes the value of a header, such as "basic" and a login in base64.
func (s *settings) addHeader(value string) {
	credential := strings.TrimRight(value[strings.LastIndexAny(value, " \t")+1:], "=")
	s.add(credential)
	login, err := base64.RawStdEncoding.DecodeString(credential)
	if err == nil && strings.HasPrefix(strings.ToLower(value), "basic") {
		s.addLogin(string(login))
	}
}

// addLogin takes USER:PASSWORD, or a token in the place of the user.
func (s *settings) addLogin(login string) {
	user, password, _ := strings.Cut(login, ":")
	if password == "" || password == "x-oauth-basic" {
		password = user
	}
	s.add(password)
}

func (s *settings) add(secret string) {
	if len(secret) >= minSecretLength {
		s.secrets = append(s.secrets, secret)
	}
}

// settingValue returns what follows a setting's = without its quotes, escapes and comment.
func settingValue(written string) string {
	var value []byte
	quoted := false
	for i := 0; i < len(written); i++ {
		switch c := written[i]; {
		case c == '\\' && i+1 < len(written):
			i++
			value = append(value, written[i])
		case c == '"':
			quoted = !quoted
		case (c == '#' || c == ';') && !quoted:
			i = len(written)
		default:
			value = append(value, c)
		}
	}
	return strings.TrimSpace(string(value))
}
