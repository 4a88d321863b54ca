/** Words that one vendor's sources add or leave out at will. They are matched in folded words joined by spaces. */
export const NOISE_BY_VENDOR: Record<string, RegExp> = {
  Microsoft: /\bversion (?=\d)| includes \d.*| for (?:(?:x64|arm64|itanium) based|32 bit) systems/g,
  Jenkins: / plugin$/,
  Aruba: /^networking /,
  Apache: / incubating$/,
};

/** Vendors whose name begins other people's products ("WordPress Gallery"), so it does not tell the vendor. */
export const PLATFORM_VENDORS: string[] = [
  'Android, Docker, Drupal, Git, GitHub, Go, Google, Joomla, jQuery, Kubernetes, Laravel, Linux, Meta, MongoDB, Node.js',
  'Perl, PHP, Python, Redis, Ruby, Ruby on Rails, Rust, Sun, Ubiquiti, WordPress, Yii, Django, Jenkins, curl, Vite, Zoom',
].flatMap((line) => line.split(', '));
