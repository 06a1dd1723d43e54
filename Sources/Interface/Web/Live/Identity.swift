import Messages

/// Who a served page belongs to. Resources/page/identity.js remembers it, so that one browser can hold any number.
package struct Identity {
    /// The name that stands for the person in the page's address, and keeps their unsaved text apart. It is no secret.
    let key: String
    package let secret: String
    /// The name under which the join page offers this person. With an empty one, they are not offered.
    package var label: String = ""
    /// The path that the join page's offer of this person leads to.
    package var firstPage: String = "/"

    package init(key: String, secret: String) {
        self.key = key
        self.secret = secret
    }

    /// The attributes that carry this identity on the body of the page at `path`.
    func attributes(at path: String) -> String {
        let values = [
            ("identity", key), ("secret", secret), ("label", label), ("first-page", firstPage), ("path", path),
        ]
        return values.map { attribute("data-\($0)", $1) }.joined()
    }

    static var signOutButton: String { "<button id=\"sign-out\">\(html(tr("Sign out")))</button>" }
}
