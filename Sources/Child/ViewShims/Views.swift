import Foundation

// Stand-ins for what a playground puts in its live view. They keep their values, and draw nothing.

public struct UIColor: Sendable {
    public static let black: UIColor = UIColor(), white: UIColor = UIColor(), gray: UIColor = UIColor()
    public static let lightGray: UIColor = UIColor(), darkGray: UIColor = UIColor(), clear: UIColor = UIColor()
    public static let red: UIColor = UIColor(), green: UIColor = UIColor(), blue: UIColor = UIColor()
    public static let yellow: UIColor = UIColor(), orange: UIColor = UIColor(), purple: UIColor = UIColor()

    public init(red: CGFloat = 0, green: CGFloat = 0, blue: CGFloat = 0, alpha: CGFloat = 1) {}
    public init(white: CGFloat, alpha: CGFloat) {}
}

open class UIView: NSObject {
    public enum ContentMode: Sendable { case scaleToFill, scaleAspectFit, scaleAspectFill, center }

    public var frame: CGRect
    public var center: CGPoint = .zero
    public var backgroundColor: UIColor?
    public var alpha: CGFloat = 1
    public var isHidden: Bool = false
    public var contentMode: ContentMode = .scaleToFill
    public private(set) var subviews: [UIView] = []

    public init(frame: CGRect) { self.frame = frame }
    public override convenience init() { self.init(frame: .zero) }

    public var bounds: CGRect { CGRect(origin: .zero, size: frame.size) }

    public func addSubview(_ view: UIView) { subviews.append(view) }

    /// Makes the changes at once, and calls `completion` on the main queue when the animation would be over.
    public class func animate(
        withDuration duration: TimeInterval, animations: @escaping () -> Void, completion: ((Bool) -> Void)? = nil
    ) {
        animations()
        nonisolated(unsafe) let completion = completion
        DispatchQueue.main.asyncAfter(deadline: .now() + duration) { completion?(true) }
    }
}

open class UIImageView: UIView {
    /// A `UIImage`, which this module does not know by name.
    public var image: AnyObject?

    public convenience init(image: AnyObject?) {
        self.init(frame: .zero)
        self.image = image
    }
}

open class UILabel: UIView {
    public var text: String?
    public var textColor: UIColor?
}

public typealias NSColor = UIColor
public typealias NSView = UIView
public typealias NSImageView = UIImageView
