import Messages

/// Who a served page belongs to. Resources/page/identity.js remembers it, so that one browser can hold any number.
package struct Identity {
    /// Names the person in the page's address, and keeps their unsaved text apart. It opens nothing.
    let key: String
    package let secret: String
    /// What the join page offers them as. With none, they are not offered.
    package var label: String = ""
    /// Where that offer leads.
    package var firstPage: String = "/"

    package init(key: String, secret: String) {
        self.key = key
        self.secret = secret
    }

    /// For the body of the page at `path`.
    func attributes(at path: String) -> String {
        let values = [
            ("identity", key), ("secret", secret), ("label", label), ("first-page", firstPage), ("path", path),
        ]
        return values.map { attribute("data-\($0)", $1) }.joined()
    }

    static var signOutButton: String { "<button id=\"sign-out\">\(html(tr("Sign out")))</button>" }
}
