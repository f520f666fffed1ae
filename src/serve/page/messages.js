// Made from grammars/messages/page.toml, by `WHYFAIL_UPDATE=1 cargo test`.
export default /** @type {const} */ ({
  "add": {
    "en": "Add",
    "zh": "添加"
  },
  "again": {
    "en": "New case",
    "zh": "重新开始"
  },
  "alreadyHere": {
    "en": "This is already here, as {name}.",
    "zh": "已经添加过了，见“{name}”。"
  },
  "also": {
    "en": "Also found",
    "zh": "其他发现"
  },
  "badPicture": {
    "en": "The picture is damaged, or has over {limit} million pixels. Crop it, or paste the text.",
    "zh": "图片已损坏，或超过了 {limit} 百万像素。请裁剪后再试，或粘贴文本。"
  },
  "because": {
    "en": "From the failure to its cause",
    "zh": "从故障到原因"
  },
  "cancel": {
    "en": "Cancel",
    "zh": "取消"
  },
  "changed": {
    "en": "The answer has changed.",
    "zh": "结论已更新。"
  },
  "changes": {
    "en": "Makes a change",
    "zh": "会做修改"
  },
  "checkMask": {
    "en": "Secrets are masked, but an unusual one can be missed. Check before you post.",
    "zh": "密码已隐去，但格式特殊的可能被漏掉，发帖前请再检查一遍。"
  },
  "choose": {
    "en": "Open files",
    "zh": "打开文件"
  },
  "copied": {
    "en": "Copied",
    "zh": "已复制"
  },
  "copy": {
    "en": "Copy",
    "zh": "复制"
  },
  "copyCase": {
    "en": "Copy all for a forum",
    "zh": "复制全部用于发帖"
  },
  "copyFailed": {
    "en": "Select it to copy",
    "zh": "请手动选择复制"
  },
  "copyLog": {
    "en": "Copy for a forum",
    "zh": "复制用于发帖"
  },
  "destroys": {
    "en": "Destroys data",
    "zh": "会删除数据"
  },
  "diagnose": {
    "en": "Diagnose",
    "zh": "诊断"
  },
  "download": {
    "en": "Download",
    "zh": "下载"
  },
  "edit": {
    "en": "Edit",
    "zh": "编辑"
  },
  "either": {
    "en": "Either",
    "zh": "可以这样"
  },
  "empty": {
    "en": "Paste a log first, from the command that you ran to its last line.",
    "zh": "请先粘贴日志，从执行的命令到最后一行。"
  },
  "failed": {
    "en": "The run failed",
    "zh": "运行失败"
  },
  "failedAt": {
    "en": "Failed at",
    "zh": "失败位置"
  },
  "fix": {
    "en": "What to do",
    "zh": "处理步骤"
  },
  "forgotten": {
    "en": "That case was too large to keep in the tab's history. Add it again.",
    "zh": "之前的内容太大，没有保留在标签页的历史记录中。请重新添加。"
  },
  "fromPicture": {
    "en": "Read from a picture",
    "zh": "识别自截图"
  },
  "harmless": {
    "en": "Looks like an error, but is harmless",
    "zh": "看似报错，实则无害"
  },
  "hiddenLines": {
    "en": "Show more ({count} lines hidden)",
    "zh": "显示更多（已折叠 {count} 行）"
  },
  "high": {
    "en": "The log states the cause",
    "zh": "日志写明了原因"
  },
  "hosts": {
    "en": "Hosts",
    "zh": "主机"
  },
  "incomplete": {
    "en": "The log stops with no failure shown",
    "zh": "日志中断，未显示任何失败"
  },
  "installers": {
    "en": "Reads KubeKey, ks-installer, Ansible, kubeadm, k3s, RKE, RKE2, sealos, minikube, kind and k0s. ",
    "zh": "支持 KubeKey、ks-installer、Ansible、kubeadm、k3s、RKE、RKE2、sealos、minikube、kind 和 k0s。"
  },
  "line": {
    "en": "Line {line}",
    "zh": "第 {line} 行"
  },
  "lineCount": {
    "en": "{count} lines",
    "zh": "{count} 行"
  },
  "low": {
    "en": "A broad symptom",
    "zh": "这是较宽泛的现象"
  },
  "medium": {
    "en": "A symptom, with a few usual causes",
    "zh": "这是现象，常见原因有几种"
  },
  "mistake": {
    "en": "A mistake in the configuration",
    "zh": "配置中的错误"
  },
  "moreSecrets": {
    "en": "and {count} more",
    "zh": "另有 {count} 行"
  },
  "named": {
    "en": "{name}: {problem}",
    "zh": "{name}：{problem}"
  },
  "no-log": {
    "en": "No installer log was found",
    "zh": "没有找到安装日志"
  },
  "noText": {
    "en": "There is no text in it.",
    "zh": "其中没有文本。"
  },
  "noWords": {
    "en": "No words could be read in this picture. Paste the text.",
    "zh": "没有从图片中识别出文字。请粘贴文本。"
  },
  "notLoaded": {
    "en": "A part of this page did not load. Reload it, and try again.",
    "zh": "页面有一部分没有加载成功。请刷新后重试。"
  },
  "notText": {
    "en": "This is neither text nor a PNG, JPEG or WebP picture, or it is damaged or past a limit.",
    "zh": "这既不是文本，也不是 PNG、JPEG 或 WebP 图片，或者已损坏、超出限制。"
  },
  "note": {
    "en": "Unwise in the configuration",
    "zh": "配置中的不妥之处"
  },
  "on": {
    "en": "Where: {on}",
    "zh": "位置：{on}"
  },
  "onHosts": {
    "en": "Hosts: {hosts}",
    "zh": "主机：{hosts}"
  },
  "oneLine": {
    "en": "1 line",
    "zh": "1 行"
  },
  "or": {
    "en": "Or",
    "zh": "或者"
  },
  "otherLanguage": {
    "en": "中文",
    "zh": "English"
  },
  "output": {
    "en": "Output {number}",
    "zh": "输出 {number}"
  },
  "paste": {
    "en": "Paste {number}",
    "zh": "粘贴 {number}"
  },
  "pasteOutput": {
    "en": "Paste what it prints",
    "zh": "把它的输出粘贴到这里"
  },
  "picture": {
    "en": "Picture {number}",
    "zh": "截图 {number}"
  },
  "plainOnly": {
    "en": "Use only letters, digits and . _ : / @ = + , - here.",
    "zh": "这里只能使用字母、数字和 . _ : / @ = + , -。"
  },
  "prompt": {
    "en": "Paste the installer's output, a forum post or a screenshot, or drop files here",
    "zh": "粘贴安装程序的输出、论坛帖子或截图，也可以把文件拖到这里"
  },
  "promptMore": {
    "en": "Paste more text or a picture",
    "zh": "继续粘贴日志、配置或截图"
  },
  "proxyRefused": {
    "en": "The proxy in front of this server answered with error {status}.",
    "zh": "服务器前面的代理返回了错误 {status}。"
  },
  "reads": {
    "en": "Only looks",
    "zh": "只查看"
  },
  "references": {
    "en": "Read more",
    "zh": "参考"
  },
  "remove": {
    "en": "Remove {name}",
    "zh": "移除 {name}"
  },
  "save": {
    "en": "Save",
    "zh": "保存"
  },
  "sourceLine": {
    "en": "{source}, line {line}",
    "zh": "{source}，第 {line} 行"
  },
  "sources": {
    "en": "What the answer is based on",
    "zh": "诊断依据的材料"
  },
  "staysInBrowser": {
    "en": "What you add never leaves this browser.",
    "zh": "内容不会离开这个浏览器。"
  },
  "staysOnServer": {
    "en": "What you add goes only to this server, which neither stores nor logs it.",
    "zh": "内容只发送到本服务器，不会被保存或记录。"
  },
  "stoppedAt": {
    "en": "Stopped at",
    "zh": "停止位置"
  },
  "succeeded": {
    "en": "The run succeeded",
    "zh": "运行成功"
  },
  "tagline": {
    "en": "Why did the Kubernetes or KubeSphere install fail?",
    "zh": "Kubernetes 或 KubeSphere 为什么安装失败？"
  },
  "tooLarge": {
    "en": "That is over the limit of {limit} MiB for a case. Paste the end of the log, or run whyfail on the file.",
    "zh": "超过了总共 {limit} MiB 的上限。请只粘贴日志的末尾部分，或在本地对该文件运行 whyfail。"
  },
  "tooLargeForProxy": {
    "en": "That is too large for the proxy in front of this server. Paste the end of the log, or run whyfail on the file.",
    "zh": "内容太大，被服务器前面的代理拒绝了。请只粘贴日志的末尾部分，或在本地对该文件运行 whyfail。"
  },
  "tooLongToEdit": {
    "en": " It is too long to edit here.",
    "zh": "内容太长，无法在这里编辑。"
  },
  "tooManyPictures": {
    "en": "A case takes up to {limit} pictures. Remove one first.",
    "zh": "最多只能添加 {limit} 张图片。请先移除一张。"
  },
  "unchanged": {
    "en": "The answer is the same.",
    "zh": "结论没有变化。"
  },
  "unknown": {
    "en": "Not a known failure",
    "zh": "尚未收录的故障"
  },
  "unreachable": {
    "en": "The server did not answer. Try again.",
    "zh": "服务器没有响应。请重试。"
  },
  "unreadable": {
    "en": "It could not be read. If it is a folder, open the files in it.",
    "zh": "无法读取。如果这是文件夹，请打开其中的文件。"
  },
  "working": {
    "en": "Reading…",
    "zh": "正在分析…"
  }
});
