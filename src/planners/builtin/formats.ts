// Kinds of file that people name by their format, by the program that makes them, or by where they come from.

const MICROSOFT = '[microsoft|ms]';

/** The form that goes before "files"; the plurals, in which ~ stands for that form; and the extensions. */
export const FORMATS: [string, string, string][] = [
  [`${MICROSOFT} word`, '~ (documents|docs)', 'doc docx'],
  [`${MICROSOFT} excel`, '(~ (spreadsheets|sheets|workbooks|documents|docs)|excels)', 'xls xlsx'],
  [`${MICROSOFT} (powerpoint|power point)`, '(~ (presentations|decks|slides|documents)|powerpoints)', 'ppt pptx'],
  ['(microsoft|ms) office', '~ (documents|docs)', 'doc docx xls xlsx ppt pptx'],
  [`${MICROSOFT} outlook`, '~ (messages|emails)', 'msg'],
  [`${MICROSOFT} visio`, '~ (diagrams|drawings)', 'vsd vsdx'],
  ['(libreoffice|openoffice|opendocument)', '~ (documents|docs)', 'odt ods odp odg'],
  ['[apple] keynote', '(~ (presentations|decks)|keynotes)', 'key'],
  ['apple pages', '(~|pages) (documents|docs)', 'pages'],
  ['apple numbers', '(~|numbers) (spreadsheets|sheets)', 'numbers'],
  ['[adobe] photoshop', '~ (documents|projects)', 'psd psb'],
  ['[adobe] illustrator', '~ (documents|drawings)', 'ai'],
  ['[adobe] indesign', '~ documents', 'indd'],
  ['([adobe] acrobat|adobe pdf)', '~ documents', 'pdf'],
  ['gimp', '~ (images|projects)', 'xcf'],
  ['figma', '~ designs', 'fig'],
  ['blender', '~ scenes', 'blend'],
  ['autocad', '~ drawings', 'dwg dxf'],
  ['audacity', '~ projects', 'aup3'],
  ['quicktime', '~ (movies|videos)', 'mov'],
  ['markdown', '~ (documents|docs|notes)', 'md markdown'],
  ['rich text', '~ documents', 'rtf'],
  ['latex', '~ (documents|sources)', 'tex'],
  ['python', '~ scripts', 'py'],
  ['javascript', '~ sources', 'js'],
  ['(shell|bash) script', '(shell|bash) scripts', 'sh'],
  ['(jupyter|ipython) [notebook]', '(jupyter|ipython) notebooks', 'ipynb'],
  ['(ebook|e-book)', '(ebooks|e-books)', 'epub mobi azw azw3'],
  ['kindle', '~ (books|ebooks)', 'mobi azw azw3 kfx'],
  ['audiobook', '(audiobooks|audio books)', 'm4b aax'],
  ['(disk|disc) image', '(disk|disc) images', 'iso dmg img'],
  ['iso image', 'iso [disk|disc] images', 'iso'],
  ['dmg image', 'dmg [disk] images', 'dmg'],
  ['tarball', 'tarballs', 'tar tgz tar.gz tar.bz2 tar.xz tar.zst'],
  ['(zipped|zipfile)', 'zipfiles', 'zip'],
  ['gzipped', '~ archives', 'gz tgz'],
  ['(camera raw|raw (photo|image))', '(raw (photos|images|pictures)|raws)', 'dng cr2 cr3 nef arw raf orf rw2'],
  ['font', 'fonts', 'ttf otf ttc woff woff2'],
  ['subtitle', 'subtitles', 'srt vtt'],
  ['playlist', 'playlists', 'm3u m3u8 pls'],
  ['(icalendar|calendar [invite])', 'calendar (invites|invitations)', 'ics'],
  ['vcard', '(vcards|contact cards)', 'vcf'],
  ['(partial|incomplete|unfinished) download', '(partial|incomplete|unfinished) downloads', 'part partial crdownload'],
];

/** The plural, the form that goes before "files", and the names that the program gives. */
export const ORIGINS: [string, string, string[]][] = [
  [
    '(screen recordings|screen-recordings|screencasts)',
    '(screen recording|screencast)',
    ['Screen{ Recording,_Recording,Recording,cast}*.{mov,mp4,webm}'],
  ],
  ['zoom recordings', 'zoom recording', ['zoom_*.mp4', 'GMT*_Recording*.{mp4,m4a}']],
  ['whatsapp (images|photos|pictures|pics)', 'whatsapp (image|photo)', ['IMG-*-WA*', 'WhatsApp Image *']],
  ['whatsapp videos', 'whatsapp video', ['VID-*-WA*', 'WhatsApp Video *']],
  ['whatsapp media', 'whatsapp', ['{IMG,VID,AUD,PTT}-*-WA*', 'WhatsApp {Image,Video,Audio,Ptt} *']],
  ['gopro (videos|clips|footage)', 'gopro video', ['{GOPR,GH[0-9],GX[0-9]}*.MP4']],
];
