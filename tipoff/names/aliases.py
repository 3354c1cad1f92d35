"""What no spelling rule can know about team names."""

# One team a line. A team with any of a line's names answers to all of them, so a renaming changes nothing here.
SAME_TEAM = """
Alcorn State | Alcorn
App State | Appalachian State | Appalachian
Arkansas-Pine Bluff | Pine Bluff
Army | Army West Point | West Point
Alabama | Bama
BYU | Brigham Young
Bowling Green | Bowling Green State
Cal Poly | Cal Poly SLO | Cal Poly San Luis Obispo | California Polytechnic State
Cal State Bakersfield | Bakersfield State
Cal State Fullerton | Fullerton State
Cal State Northridge | Northridge
California | UC Berkeley
Central Connecticut | Central Connecticut State
Charleston | College of Charleston | Charleston (SC)
Charlotte | UNC Charlotte
Chattanooga | UT Chattanooga | Tennessee-Chattanooga
Detroit Mercy | Detroit
East Tennessee State | East Tennessee
East Texas A&M | Texas A&M-Commerce | A&M-Commerce
Fairleigh Dickinson | F Dickinson
Florida Gulf Coast | Gulf Coast
Fresno State | Cal State Fresno | Fresno
George Washington | GWU | Geo Washington
Gonzaga | Zags
Grambling | Grambling State
Green Bay | Wisconsin-Green Bay
Hawai'i | Hawaii-Manoa
Holy Cross | College of the Holy Cross
Houston Christian | Houston Baptist
IU Indianapolis | IUPUI | IU Indy | Indiana-Indianapolis
Kansas City | UMKC | Missouri-Kansas City
Kansas State | K-State
Kennesaw State | Kennesaw
Kent State | Kent
La Salle | LaSalle
Little Rock | Arkansas-Little Rock | UALR
Long Beach State | Long Beach | Cal State Long Beach
Long Island University | LIU Brooklyn | Long Island
Louisiana | Louisiana-Lafayette | UL Lafayette | ULL
Loyola Chicago | Loyola (IL) | Loyola (Chi)
Loyola Marymount | Loyola (CA)
LSU | Louisiana State
Massachusetts | UMass Amherst
McNeese | McNeese State
Miami | Miami (FL) | University of Miami
Miami (OH) | Miami University | Miami of Ohio
Middle Tennessee | Middle Tennessee State
Milwaukee | Wisconsin-Milwaukee
Mississippi Valley State | Mississippi Valley
Missouri | Mizzou
Missouri State | Southwest Missouri State
Monmouth | Monmouth (NJ)
Mount St. Mary's | Mount St. Mary's (MD)
Navy | Naval Academy
NC State | North Carolina State
Nevada | Nevada-Reno
Nicholls | Nicholls State
NJIT | New Jersey Tech | New Jersey Institute of Technology
North Carolina | UNC Chapel Hill
North Carolina A&T | North Carolina A&T State
Oakland | Oakland (MI)
Ole Miss | Mississippi
Omaha | Nebraska-Omaha
Pennsylvania | UPenn
Prairie View A&M | Prairie View
Purdue Fort Wayne | Fort Wayne | IPFW
Queens University | Queens (NC) | Queens University of Charlotte | Queens
Sacramento State | Sac State | Cal State Sacramento
Saint Francis | Saint Francis (PA)
Saint Joseph's | Saint Joseph's (PA) | St. Joe's
Saint Mary's | Saint Mary's (CA) | Saint Mary's College of California
Sam Houston | Sam Houston State
Seattle U | Seattle
SIU Edwardsville | Southern Illinois-Edwardsville | Edwardsville
SMU | Southern Methodist
South Carolina Upstate | USC Upstate
Southeast Missouri State | Southeast Missouri
St. Francis Brooklyn | St. Francis (NY) | St. Francis (BKN)
St. John's | St. John's (NY)
St. Thomas-Minnesota | St. Thomas
Stephen F. Austin | Stephen F. Austin State
Syracuse | Cuse
Tarleton State | Tarleton
TCU | Texas Christian
Texas A&M | TAMU
Texas A&M-Corpus Christi | A&M-Corpus Christi | Corpus Christi | TAMU-CC
Troy | Troy State
UAB | Alabama-Birmingham
UAlbany | Albany | Albany (NY) | SUNY Albany
UCF | Central Florida
UCLA | California-Los Angeles
UConn | Connecticut
UIC | Illinois-Chicago
UL Monroe | Louisiana-Monroe
UMBC | Maryland-Baltimore County
UNLV | Nevada-Las Vegas
USC | Southern California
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
VMI | Virginia Military | Virginia Military Institute
William & Mary | College of William & Mary
Brooklyn Nets | New Jersey Nets | New Jersey | BRK | NJN
Charlotte Hornets | Charlotte Bobcats | CHO
Cleveland Cavaliers | Cavs
Dallas Mavericks | Mavs
Golden State Warriors | GSW
LA Clippers | Los Angeles Clippers
Los Angeles Lakers | LA Lakers
Minnesota Timberwolves | Wolves
New Orleans Pelicans | New Orleans Hornets | NOP | NOH
New York Knicks | NYK
Oklahoma City Thunder | Seattle SuperSonics | Seattle Sonics
Philadelphia 76ers | Sixers
Phoenix Suns | PHO
Portland Trail Blazers | Blazers
San Antonio Spurs | SAS
Utah Jazz | UTA
Washington Wizards | WAS
"""

# Names that the rules would give to one team, though another has as good a claim.
SHARED = {
    "Boston": ("Boston College", "Boston University"),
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
