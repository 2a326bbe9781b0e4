# A headless browser for the tests of a file: Chromium, or with TEST_BROWSER=firefox-esr that one.
# testdata/html/harness.html tells how it gets its work.
TEST_BROWSER=${TEST_BROWSER:-chromium}

setup_file() {
	command -v "$TEST_BROWSER" >/dev/null || return 0
	cd "$BATS_FILE_TMPDIR" || return
	mkdir profile
	cp "$TESTDATA/html/harness.html" .
	local flags
	if [[ $TEST_BROWSER == firefox* ]]; then
		cp "$TESTDATA/html/firefox.js" profile/user.js
		flags=(--offline --no-remote --profile "$PWD/profile" --width 1400 --height 1100)
	else
		flags=(--disable-gpu --disable-quic --no-first-run --disable-background-networking
			--disable-component-update --disable-sync --no-proxy-server --host-resolver-rules='MAP * ~NOTFOUND'
			--enable-logging=stderr --user-data-dir="$PWD/profile" --window-size="1400,1100")
		[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
	fi
	# bats waits for all that keep its descriptor 3 open.
	HOME=$PWD "$TEST_BROWSER" --headless "${flags[@]}" "file://$PWD/harness.html" >browser.log 2>&1 3>&- &
	export BROWSER_PROCESS=$!
}

teardown_file() {
	[ -n "${BROWSER_PROCESS:-}" ] || return 0
	kill "$BROWSER_PROCESS"
	wait "$BROWSER_PROCESS" || true
}

# browse PAGE [ADDRESS] <SCRIPT: runs the script after the page's own, and prints what it passes to say().
# WIDTH is that of the window, and SCHEME may be dark.
browse() {
	local jobs=("$BATS_FILE_TMPDIR"/job-*.js) number=1 said
	if [ ! -s "$1" ]; then # the driver would wait a minute for it to be drawn
		note_failure "$1 is empty"
		return 1
	fi
	[ ! -e "${jobs[0]}" ] || number=$((${#jobs[@]} + 1))
	{
		cat "$1"
		echo '<script type="module">'
		cat "$TESTDATA/html/driver.js"
		echo 'await drive(async () => {' && cat && echo '});</script>'
	} >"$BATS_FILE_TMPDIR/page-$number.html"
	echo "runJob('page-$number.html${2:-}', ${WIDTH:-1280}, '${SCHEME:-light}');" >job.js
	mv job.js "$BATS_FILE_TMPDIR/job-$number.js"
	# This only ends a hang. The driver itself gives up sooner.
	local deadline=$((SECONDS + 180))
	until said=$(grep -ao "job $number said [^.]*\." "$BATS_FILE_TMPDIR/browser.log"); do
		if ((SECONDS > deadline)) || ! kill -0 "$BROWSER_PROCESS"; then
			note_failure "$TEST_BROWSER did not answer: $(tail -n 5 "$BATS_FILE_TMPDIR/browser.log")"
			return 1
		fi
		sleep 0.05
	done
	said=${said##* }
	base64 -d <<<"${said%.}" && echo
}
