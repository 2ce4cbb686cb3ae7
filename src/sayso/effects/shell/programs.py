"""What well-known programs can do, whatever their arguments."""

from sayso.text.words import word_set

SHOWS_CONTENT = word_set(
    "cat head tail sed awk grep egrep rg ag nl less more bat jq yq cut diff strings xxd od Get-Content Select-String"
)
READ_ONLY = SHOWS_CONTENT | word_set(
    """ls ll tree find fd stat file wc du df pwd which whereis type whoami id uname hostname date ps pgrep top lsof ss
    netstat printenv env sort uniq tr column paste comm cmp basename dirname realpath readlink test seq md5sum
    sha256sum shasum base64 man dig nslookup ping uptime free command cloc tac fold rev expr bc
    Get-ChildItem Get-Item Get-Command Get-Location Get-Date Test-Path Select-Object Where-Object Sort-Object
    Measure-Object Format-Table Format-List Out-String Out-Null ConvertTo-Json ConvertFrom-Json"""
)
# These hardly ever fail and say nothing about the work.
INERT = word_set(
    """cd pushd popd echo printf true : export set unset sleep source . wait clear read local shift trap
    Write-Host Write-Output Set-Location Start-Sleep"""
)
# These print an error whenever they fail, so their silence is a success.
REPORTS_FAILURE = word_set("git cat echo printf tee cp mv rm rmdir ln mkdir touch chmod sed gsed")
INTERPRETERS = word_set("python python2 python3 py node nodejs bun deno tsx ts-node ruby perl php sh bash zsh pwsh")
# These act on processes, packages and other machines, not on the project's files.
LEAVES_FILES_ALONE = word_set(
    """kill pkill killall systemctl service open xdg-open psql mysql redis-cli brew apt apt-get
    pip pip3 exit pm2 pbcopy code cursor subl"""
)
