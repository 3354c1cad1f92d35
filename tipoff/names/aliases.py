"""What no spelling rule can know about team names."""

# One team a line. A team with any of a line's names answers to all of them, so a renaming changes nothing here.
SAME_TEAM = """
Abilene Christian | Abilene
Air Force | Air Force Academy | USAFA
Akron | UAkron
Alabama | Bama
Alcorn State | Alcorn
App State | Appalachian State | Appalachian
Arizona | Zona
Arkansas | UArk
Arkansas State | A-State
Arkansas-Pine Bluff | Pine Bluff
Army | Army West Point | West Point | USMA
Austin Peay | Peay | Austin Peay State
Bethune-Cookman | Bethune | B-CU | Cookman
Binghamton | SUNY Binghamton
Boise State | Boise
Bowling Green | Bowling Green State
Buffalo | UB | SUNY Buffalo
BYU | Brigham Young
Cal Poly | Cal Poly SLO | Cal Poly San Luis Obispo | California Polytechnic State
Cal State Bakersfield | Bakersfield State | Bakersfield
Cal State Fullerton | Fullerton State | Fullerton
Cal State Northridge | Northridge
California | UC Berkeley | Berkeley | Cal Berkeley
Canisius | Canisius College
Central Arkansas | UCA
Central Connecticut | Central Connecticut State
Charleston | College of Charleston | Charleston (SC)
Charlotte | UNC Charlotte
Chattanooga | UT Chattanooga | Tennessee-Chattanooga | Chatt | Nooga
Cincinnati | Cincy | Cinci
Cleveland State | Cleve State
Coastal Carolina | Coastal
Colorado | CU Boulder | Colorado-Boulder
Coppin State | Coppin
Dartmouth | Dartmouth College
Davidson | Davidson College
Detroit Mercy | Detroit | UDM
East Tennessee State | East Tennessee
East Texas A&M | Texas A&M-Commerce | A&M-Commerce
Fairleigh Dickinson | F Dickinson | Fairleigh
Florida | UF
Florida Gulf Coast | Gulf Coast | Dunk City
Fresno State | Cal State Fresno | Fresno
George Mason | Mason | Geo Mason | G Mason
George Washington | GWU | Geo Washington | G Washington
Georgetown | G'town
Georgia Tech | GaTech
Grambling | Grambling State
Green Bay | Wisconsin-Green Bay | UWGB
Hawai'i | Hawaii-Manoa
Holy Cross | College of the Holy Cross
Houston Christian | Houston Baptist
Illinois | UIUC | Illinois-Urbana-Champaign
Indiana | IU Bloomington | Indiana-Bloomington
Iona | Iona College
IU Indianapolis | IUPUI | IU Indy | Indiana-Indianapolis
Jacksonville State | Jax State
James Madison | J Madison
Kansas City | UMKC | Missouri-Kansas City
Kansas State | K-State
Kennesaw State | Kennesaw
Kent State | Kent
La Salle | LaSalle
Lafayette | Lafayette College
Le Moyne | Le Moyne College
Little Rock | Arkansas-Little Rock | UALR
Long Beach State | Long Beach | Cal State Long Beach
Long Island University | LIU Brooklyn | Long Island
Louisiana | Louisiana-Lafayette | UL Lafayette | ULL
Louisville | UofL | L'ville | The Ville
Loyola Chicago | Loyola (IL) | Loyola (Chi)
Loyola Marymount | Loyola (CA)
LSU | Louisiana State
Manhattan | Manhattan College
Marist | Marist College
Maryland | UMD | Maryland-College Park
Maryland Eastern Shore | Eastern Shore
Massachusetts | UMass Amherst
McNeese | McNeese State
Merrimack | Merrimack College
Miami | Miami (FL) | University of Miami | The U
Miami (OH) | Miami University | Miami of Ohio
Michigan | UMich
Michigan State | Sparty
Middle Tennessee | Middle Tennessee State
Milwaukee | Wisconsin-Milwaukee | UWM
Minnesota | UMN | Minnesota-Twin Cities | Minny
Mississippi Valley State | Mississippi Valley
Missouri | Mizzou
Missouri State | Southwest Missouri State
Monmouth | Monmouth (NJ)
Morehead State | Morehead
Mount St. Mary's | Mount St. Mary's (MD) | The Mount
Murray State | Murray
Navy | Naval Academy | USNA
NC State | North Carolina State
Nebraska | UNL | Nebraska-Lincoln | Nebrasketball
Nevada | Nevada-Reno | UNR
Nicholls | Nicholls State
NJIT | New Jersey Tech | New Jersey Institute of Technology
Norfolk State | Norfolk
North Carolina | UNC Chapel Hill
North Carolina A&T | North Carolina A&T State
Northeastern | N'eastern | NEU
Northwestern | N'western
Oakland | Oakland (MI)
Ohio State | tOSU
Oklahoma State | Okie State
Ole Miss | Mississippi | Ol' Miss | Old Miss
Omaha | Nebraska-Omaha
Pennsylvania | UPenn
Prairie View A&M | Prairie View | PVAMU
Presbyterian | Presbyterian College
Providence | Providence College
Purdue Fort Wayne | Fort Wayne | IPFW
Queens University | Queens (NC) | Queens University of Charlotte | Queens
Rhode Island | Rhody
Rutgers | Rutgers-New Brunswick
Sacramento State | Sac State | Cal State Sacramento
Saint Francis | Saint Francis (PA)
Saint Joseph's | Saint Joseph's (PA) | St. Joe's | St. Joseph
Saint Mary's | Saint Mary's (CA) | Saint Mary's College of California
Sam Houston | Sam Houston State
San Francisco | San Fran
San José State | San Jose
Seattle U | Seattle
Siena | Siena College
SIU Edwardsville | Southern Illinois-Edwardsville | Edwardsville
SMU | Southern Methodist
South Carolina | UofSC | SCar
South Carolina Upstate | USC Upstate | Upstate
Southeast Missouri State | Southeast Missouri
Southern | Southern U and A&M
Southern Illinois | SIU Carbondale
Southern Miss | Southern Mississippi
St. Bonaventure | St. Bonnies | Bonaventure | Bona | St. Bona
St. Francis Brooklyn | St. Francis (NY) | St. Francis (BKN)
St. John's | St. John's (NY)
St. Thomas-Minnesota | St. Thomas
Stephen F. Austin | Stephen F. Austin State
Stonehill | Stonehill College
Syracuse | Cuse
Tarleton State | Tarleton
TCU | Texas Christian
Tennessee | UT Knoxville | Tennessee-Knoxville | UTK
Texas | UT Austin | Texas-Austin
Texas A&M | TAMU | A&M | aTm
Texas A&M-Corpus Christi | A&M-Corpus Christi | Corpus Christi | TAMU-CC
Troy | Troy State
UAB | Alabama-Birmingham
UAlbany | Albany | Albany (NY) | SUNY Albany
UC Irvine | Irvine
UC Riverside | Riverside
UC Santa Barbara | Santa Barbara
UCF | Central Florida
UCLA | California-Los Angeles
UConn | Connecticut | U-Conn
UIC | Illinois-Chicago
UL Monroe | Louisiana-Monroe
UMass Lowell | Lowell
UMBC | Maryland-Baltimore County
UNC Asheville | Asheville
UNLV | Nevada-Las Vegas | Las Vegas | Vegas
USC | Southern California | SoCal
UT Arlington | Texas-Arlington
UT Martin | Tennessee-Martin
UT Rio Grande Valley | UTRGV | Texas-Rio Grande Valley | Texas-Pan American
Utah Tech | Dixie State
Utah Valley | Utah Valley State
UTEP | Texas-El Paso | UT El Paso
UTSA | Texas-San Antonio | UT San Antonio
Valparaiso | Valpo
Vanderbilt | Vandy
VCU | Virginia Commonwealth
Villanova | Nova
Virginia Tech | VaTech | VPI
VMI | Virginia Military | Virginia Military Institute
Wagner | Wagner College
Washington | UDub
Washington State | Wazzu | Wazzou
Weber State | Weber
Wichita State | Wichita
William & Mary | College of William & Mary
Wisconsin | Wisconsin-Madison | Wisco | Wisky
Wofford | Wofford College
Wright State | Wright
Youngstown State | Youngstown
Boston Celtics | Celts
Brooklyn Nets | New Jersey Nets | New Jersey | BRK | NJN
Charlotte Hornets | Charlotte Bobcats | CHO
Cleveland Cavaliers | Cavs
Dallas Mavericks | Mavs | Dallas Mavs
Denver Nuggets | Nugs
Golden State Warriors | GSW | Dubs
LA Clippers | Los Angeles Clippers | Clips
Los Angeles Lakers | LA Lakers | Lake Show
Memphis Grizzlies | Grizz
Minnesota Timberwolves | Wolves | T-Wolves
New Orleans Pelicans | New Orleans Hornets | NOP | NOH | Pels | NOLA
New York Knicks | NYK | Knickerbockers
Oklahoma City Thunder | Seattle SuperSonics | Seattle Sonics
Philadelphia 76ers | Sixers | Philly
Phoenix Suns | PHO
Portland Trail Blazers | Blazers | Rip City
San Antonio Spurs | SAS
Toronto Raptors | Raps
Utah Jazz | UTA
Washington Wizards | WAS | Wiz
"""

# What fans call a mascot, or a team. Like a mascot, a nickname names a team alone only if no other team shares it.
NICKNAMES = {
    "Aggies": "Ags", "Anteaters": "Eaters", "Bearkats": "Kats", "Billikens": "Bills", "Blue Devils": "Devils",
    "Bluejays": "Jays", "Bobcats": "Cats", "Boilermakers": "Boilers", "Buccaneers": "Bucs", "Buckeyes": "Bucks",
    "Bucs": "Buccaneers", "Buffaloes": "Buffs", "Bulldogs": "Dawgs | Dogs", "Cardinals": "Cards",
    "Catamounts": "Cats", "Cavaliers": "Cavs", "Chanticleers": "Chants", "Chippewas": "Chips",
    "Commodores": "Dores", "Cornhuskers": "Huskers", "Cougars": "Cougs", "Cowboys": "Pokes | Cowgirls",
    "Cowgirls": "Pokes | Cowboys", "Cyclones": "Clones", "Demon Deacons": "Deacs", "Devilettes": "Delta Devils",
    "Gamecocks": "Cocks", "Governors": "Govs", "Griz": "Grizzlies", "Grizzlies": "Griz", "Hawkeyes": "Hawks",
    "Hilltoppers": "Toppers | Tops", "Huskies": "Dawgs", "Hurricanes": "Canes", "Jackrabbits": "Jacks",
    "Ladyjacks": "Lumberjacks | Jacks", "Longhorns": "Horns", "Lumberjacks": "Jacks", "Midshipmen": "Mids | Middies",
    "Minutemen": "Minutewomen", "Minutewomen": "Minutemen", "Mountaineers": "Eers | Neers", "Musketeers": "Muskies",
    "Mustangs": "Stangs | Ponies", "Paladins": "Dins", "Rainbow Wahine": "Rainbow Warriors | Warriors | Bows",
    "Rainbow Warriors": "Bows", "Razorbacks": "Hogs", "Roadrunners": "Runners", "Seminoles": "Noles",
    "Terrapins": "Terps", "Toppers": "Hilltoppers | Tops", "Volunteers": "Vols", "Wildcats": "Cats",
    "Wolf Pack": "Wolfpack", "Wolfpack": "Pack", "Yellow Jackets": "Ramblin' Wreck", "49ers": "Niners",
    "Alabama": "Roll Tide", "Auburn": "War Eagle", "Duke": "Dukies | Dook", "Grand Canyon": "Lopes | Antelopes",
    "George Washington": "Revs | Colonials", "Gonzaga": "Zags", "Houston": "Coogs", "Kansas": "Rock Chalk",
    "Louisiana Tech": "Bulldogs", "Penn State": "Nittany Lions", "Southern Miss": "Golden Eagles",
    "St. John's": "Johnnies", "Syracuse": "Orangemen", "Texas Tech": "Red Raiders", "UNLV": "Runnin' Rebels",
    "Utah": "Runnin' Utes", "USC": "Women of Troy", "Virginia": "Hoos | Wahoos",
}  # fmt: skip

# Names that the rules would give to one team, though another has as good a claim.
SHARED = {
    "Boston": ("Boston College", "Boston University"),
    "Hurricane": ("Miami", "Tulsa"),
    "LA": ("LA Clippers", "Los Angeles Lakers"),
    "Los Angeles": ("LA Clippers", "Los Angeles Lakers"),
}

# Real schools outside Division I that a rule or a mended typo would turn into a member.
LOOKALIKES = """
Bryan | DePauw | Washington University | Pacific University | University of Charleston | University of Northwestern
University of Saint Francis | St. Thomas University | University of Saint Joseph | Saint Mary's University
California University | Southwestern | Southeastern | Northwest | Northeast | Hartford | Warner | Nichols | Trine
Daytona | Northeastern State | Sanford | Marion | Harford
"""
